#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>

// The machine's processes, as /proc lists them. All of this makes system calls only, so that the
// watchdog, which is a fork of a threaded program, can use it.

namespace outvote {

struct ProcessEntry {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t group = 0;
  bool running = false;       ///< False for one that has ended and waits to be reaped.
  bool exiting = false;       ///< Set before it closes its files and can be waited for.
  std::uint64_t started = 0;  ///< In ticks since the machine started.
};

/// Nothing if there is no such process.
std::optional<ProcessEntry> find_process(pid_t id);

/// One pass over the processes. Those that start or end meanwhile may be missed.
class ProcessTable {
 public:
  ProcessTable();
  ProcessTable(const ProcessTable&) = delete;
  ProcessTable& operator=(const ProcessTable&) = delete;
  ~ProcessTable();

  std::optional<ProcessEntry> next();

  /// Only the id of the next process, which saves reading a file.
  std::optional<pid_t> next_id();

 private:
  int folder_;
  alignas(8) std::array<char, 4096> entries_{};
  std::size_t at_ = 0;
  std::size_t end_ = 0;
};

/// Reads as much of /proc/ID/NAME as fits in `size` bytes, and returns how much that was.
std::size_t read_process_file(pid_t id, const char* name, char* buffer, std::size_t size);

/// Whether any process of the group has yet to end.
bool group_is_running(pid_t group);

}  // namespace outvote
