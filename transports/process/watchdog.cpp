#include "transports/process/watchdog.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <mutex>

#include "core/model/error.h"
#include "transports/process/descriptor.h"
#include "transports/process/system.h"
#include "transports/process/table.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

constexpr pid_t free_slot = 0;
constexpr pid_t reserved_slot = -1;

/// However long a process may take to stop, the watchdog waits no longer for it than this.
constexpr int longest_stop_ms = 5000;
constexpr int look_ms = 10;
/// The watchdog rests so many times as long as its last search for strays took.
constexpr int rest_factor = 20;
constexpr std::size_t mark_digits = 16;

/// Lies in memory shared with the watchdog, so that watching a group costs no system call.
struct Orders {
  std::array<WatchedGroup::Slot, 1 << 15> slots;
  std::array<char, 32> mark_name;  ///< Of the variable that holds a process's mark.
  std::uint64_t started;           ///< No descendant of the oracle is older.
  std::atomic<bool> has_folder;
  std::array<char, PATH_MAX> folder;
};

// The functions up to `keep_watch` run in a fork of a threaded program, so they make system calls
// only.

/// The mark that a process has inherited from one that we started, or 0.
std::uint64_t mark_of(pid_t process, const Orders& orders) {
  static std::array<char, 1 << 20> buffer;
  const std::string_view variables(
      buffer.data(), read_process_file(process, "environ", buffer.data(), buffer.size()));
  const std::string_view name = orders.mark_name.data();
  const std::size_t at = variables.find(name);
  std::uint64_t mark = 0;
  if (at != std::string_view::npos && at + name.size() + mark_digits < variables.size()) {
    const char* digits = variables.data() + at + name.size() + 1;
    std::from_chars(digits, digits + mark_digits, mark, 16);
  }
  return mark;
}

/// Kills the descendants of the processes that have been ended, or of `all`, wherever they have
/// gone: a program under timeout(1) has a group of its own, and a daemon another parent too.
bool kill_strays(const Orders& orders, bool all) {
  bool killed = false;
  ProcessTable table;
  while (const std::optional<ProcessEntry> process = table.next()) {
    if (!process->running || process->exiting || process->started < orders.started) continue;
    const std::uint64_t mark = mark_of(process->id, orders);
    if (mark == 0 || (!all && orders.slots[mark % orders.slots.size()].mark == mark)) continue;
    killed |= kill(process->id, SIGKILL) == 0;
  }
  return killed;
}

/// A byte on the lifeline says that a process has been ended. Returns when the oracle has gone.
void kill_strays_until_the_end(const Orders& orders) {
  std::array<char, 4096> news{};
  while (read(STDIN_FILENO, news.data(), news.size()) > 0) {
    const auto began = std::chrono::steady_clock::now();
    kill_strays(orders, false);
    const auto rest = rest_factor * (std::chrono::steady_clock::now() - began);
    pollfd end{.fd = STDIN_FILENO, .events = POLLRDHUP};
    if (poll(&end, 1, static_cast<int>(rest / std::chrono::milliseconds(1))) > 0) return;
  }
}

/// Returns whether any group was left.
bool end_groups(const Orders& orders) {
  bool any = false;
  for (const WatchedGroup::Slot& slot : orders.slots) {
    const pid_t group = slot.group;
    if (group > 1) any |= kill(-group, slot.stop_ms > 0 ? SIGTERM : SIGKILL) == 0;
  }
  int waited_ms = 0;
  for (const WatchedGroup::Slot& slot : orders.slots) {
    const pid_t group = slot.group;
    if (group <= 1 || slot.stop_ms == 0) continue;
    const int limit_ms = std::min<int>(slot.stop_ms, longest_stop_ms);
    for (; waited_ms < limit_ms && group_is_running(group); waited_ms += look_ms) {
      poll(nullptr, 0, look_ms);
    }
    kill(-group, SIGKILL);
  }
  return any;
}

[[noreturn]] void keep_watch(int lifeline, const Orders& orders) {
  setsid();
  prctl(PR_SET_NAME, "watchdog");
  dup2(lifeline, STDIN_FILENO);
  close_descriptors_from(STDOUT_FILENO);
  kill_strays_until_the_end(orders);

  bool killed = end_groups(orders);
  // A stray may start another while it is being looked for.
  constexpr int most_searches = 8;
  for (int search = 0; search < most_searches && kill_strays(orders, true); ++search) killed = true;
  if (orders.has_folder) {
    constexpr int last_writes_ms = 50;
    if (killed) poll(nullptr, 0, last_writes_ms);
    execl("/bin/rm", "rm", "-rf", "--", orders.folder.data(), nullptr);
  }
  _exit(0);
}

class Watchdog {
 public:
  static Watchdog& instance() {
    static Watchdog watchdog;
    return watchdog;
  }

  /// At a normal end, nothing is left by the time the program has exited.
  ~Watchdog() {
    if (getpid() != owner_) return;
    shutdown(lifeline_.get(), SHUT_WR);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  /// A mark is unique, and gives its slot's index as the remainder by the number of slots.
  WatchedGroup::Slot& reserve_slot() {
    for (WatchedGroup::Slot& slot : orders_->slots) {
      pid_t expected = free_slot;
      if (slot.group != free_slot || !slot.group.compare_exchange_strong(expected, reserved_slot)) {
        continue;
      }
      slot.mark = ++marks_ * orders_->slots.size() + (&slot - orders_->slots.data());
      return slot;
    }
    throw Error(fmt::format("more than {} processes: lower --jobs", orders_->slots.size()));
  }

  const char* mark_name() const { return orders_->mark_name.data(); }

  void look_for_strays() const { send(lifeline_.get(), "!", 1, MSG_DONTWAIT | MSG_NOSIGNAL); }

  fs::path new_folder_path() {
    const std::lock_guard lock(mutex_);
    if (!orders_->has_folder) make_root_folder();
    return fs::path(orders_->folder.data()) / fmt::format("{:08x}", folder_count_++);
  }

 private:
  Watchdog() {
    void* memory =
        mmap(nullptr, sizeof(Orders), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw_system_error("start the watchdog");
    orders_ = new (memory) Orders{};
    fmt::format_to(orders_->mark_name.data(), "OUTVOTE_CHILD_OF_{:08}", owner_);
    orders_->started = find_process(owner_).value_or(ProcessEntry{}).started;

    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw_system_error("start the watchdog");
    }
    lifeline_ = Descriptor(ends[0]);
    const Descriptor far_end(ends[1]);
    const BlockedSignals for_good_in_the_watchdog;
    process_ = fork();
    if (process_ < 0) throw_system_error("start the watchdog");
    if (process_ == 0) keep_watch(far_end.get(), *orders_);
  }

  void make_root_folder() {
    const char* chosen = std::getenv("TMPDIR");
    const fs::path parent = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
    std::string name = (parent / "outvote-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
      throw_system_error(fmt::format("make a temporary folder in {}", parent.string()));
    }
    // A program that prints its file's real path must print the path that it was given.
    fs::canonical(name).string().copy(orders_->folder.data(), orders_->folder.size() - 1);
    orders_->has_folder = true;
  }

  const pid_t owner_ = getpid();
  pid_t process_ = 0;
  Descriptor lifeline_;
  Orders* orders_ = nullptr;
  std::atomic<std::uint64_t> marks_ = 0;
  std::mutex mutex_;
  std::uint32_t folder_count_ = 0;
};

}  // namespace

WatchedGroup::WatchedGroup(std::chrono::milliseconds stop_time)
    : slot_(&Watchdog::instance().reserve_slot()) {
  slot_->stop_ms = static_cast<int>(std::min<std::int64_t>(stop_time.count(), INT_MAX));
}

WatchedGroup::~WatchedGroup() {
  slot_->mark = 0;
  slot_->group = free_slot;
}

std::string WatchedGroup::mark() const {
  return fmt::format("{}={:0{}x}", Watchdog::instance().mark_name(), slot_->mark.load(),
                     mark_digits);
}

void WatchedGroup::forget() {
  slot_->group = reserved_slot;
  slot_->mark = 0;
  Watchdog::instance().look_for_strays();
}

TemporaryFolder::TemporaryFolder() : path_(Watchdog::instance().new_folder_path()) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw Error(fmt::format("cannot make {}: {}", path_.string(), error.message()));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFolder::clear() const {
  std::error_code error;
  fs::directory_iterator entry(path_, error);
  if (error) fs::create_directories(path_, error);
  for (; entry != fs::directory_iterator(); entry.increment(error)) {
    fs::remove_all(entry->path(), error);
  }
}

}  // namespace outvote
