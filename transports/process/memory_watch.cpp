#include "transports/process/memory_watch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "transports/process/system.h"
#include "transports/process/table.h"

namespace outvote {
namespace {

constexpr auto period = std::chrono::milliseconds(25);

/// Leaves out mapped files and the memory shared with the oracle. 0 if the process has gone.
std::size_t private_bytes(pid_t process) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::size_t shared = 0;
  std::ifstream counts(fmt::format("/proc/{}/statm", process));
  if (!(counts >> mapped >> resident >> shared) || shared > resident) return 0;
  return (resident - shared) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

class MemoryWatcher {
 public:
  struct Cap {
    std::size_t limit;
    std::atomic<bool>* exceeded;
  };

  static MemoryWatcher& instance() {
    // Never destroyed: its thread runs until the program ends.
    static auto* const watcher = new MemoryWatcher;
    return *watcher;
  }

  void add(pid_t group, Cap cap) {
    const std::scoped_lock lock(mutex_);
    caps_[group] = cap;
    added_.notify_one();
  }

  void remove(pid_t group) {
    const std::scoped_lock lock(mutex_);
    caps_.erase(group);
  }

 private:
  MemoryWatcher() {
    const BlockedSignals inherited_by_the_thread;
    std::thread([this] { run(); }).detach();
  }

  void run() {
    while (true) {
      {
        std::unique_lock lock(mutex_);
        added_.wait(lock, [this] { return !caps_.empty(); });
      }
      std::this_thread::sleep_for(period);
      ProcessTable table;
      while (const std::optional<pid_t> process = table.next_id()) inspect(*process);
    }
  }

  void inspect(pid_t process) {
    const pid_t group = getpgid(process);
    const std::scoped_lock lock(mutex_);
    const auto cap = caps_.find(group);
    if (cap == caps_.end() || private_bytes(process) <= cap->second.limit) return;
    *cap->second.exceeded = true;
    kill(-group, SIGKILL);
  }

  std::mutex mutex_;
  std::condition_variable added_;
  std::unordered_map<pid_t, Cap> caps_;
};

}  // namespace

MemoryWatch::MemoryWatch(pid_t group, std::size_t limit, std::atomic<bool>& exceeded)
    : group_(group) {
  MemoryWatcher::instance().add(group, {limit, &exceeded});
}

MemoryWatch::~MemoryWatch() {
  MemoryWatcher::instance().remove(group_);
}

}  // namespace outvote
