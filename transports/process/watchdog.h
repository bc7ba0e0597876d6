#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

// The watchdog is a small process, started on first use, that waits for this program to end in any
// way, SIGKILL included. It then kills the watched process groups and their strays, and removes the
// temporary folders. PR_SET_PDEATHSIG cannot do that: it fires when the forking thread ends, and it
// does not reach grandchildren. All of this is safe to use from several threads.

namespace outvote {

/// A place in the watchdog's list of process groups, held until destruction.
class WatchedGroup {
 public:
  struct Slot {
    std::atomic<pid_t> group;
    std::atomic<int> stop_ms;
    std::atomic<std::uint64_t> mark;
  };

  /// With a `stop_time`, the group gets SIGTERM and so long to end before it is killed.
  explicit WatchedGroup(std::chrono::milliseconds stop_time);
  WatchedGroup(const WatchedGroup&) = delete;
  WatchedGroup& operator=(const WatchedGroup&) = delete;
  ~WatchedGroup();

  /// Safe between fork and exec.
  void watch(pid_t group) { slot_->group = group; }

  /// "NAME=VALUE", for the leader's environment. Descendants inherit it, so the watchdog knows them
  /// even when they have left the group and lost their parent.
  std::string mark() const;

  /// Must come before the group's leader is reaped, which frees its id for strangers. The watchdog
  /// then kills whatever bears the mark.
  void forget();

 private:
  Slot* slot_ = nullptr;
};

/// A private folder that is removed with its content, at the latest by the watchdog. The paths of
/// all such folders have the same length.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

  /// Removes the content.
  void clear() const;

 private:
  std::filesystem::path path_;
};

}  // namespace outvote
