// outvote-host LIBRARY [--fork]: loads one implementation and calls it for the oracle, so that
// foreign code never runs in the oracle's process. It needs the C library alone, which keeps
// restarts quick and leaves the choice of a C++ runtime to the implementation.

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/model/case.h"
#include "transports/ffi/host/coverage.h"
#include "transports/ffi/layout.h"
#include "transports/sdk/outvote.h"

namespace outvote::ffi {
namespace {

using Function = decltype(&outvote_run);

[[noreturn]] void fail(const char* action) {
  std::fprintf(stderr, "outvote-host: cannot %s: %s\n", action, std::strerror(errno));
  _exit(2);
}

/// Also true if /proc cannot tell.
bool is_single_threaded() {
  // The folder has a link for each thread, and two of its own.
  struct stat threads{};
  return stat("/proc/self/task", &threads) != 0 || threads.st_nlink <= 3;
}

int do_nothing(const std::uint8_t*, std::size_t, std::uint8_t*, std::size_t* out_size) {
  *out_size = 0;
  return OUTVOTE_OK;
}

class Host {
 public:
  Host() {
    map(sizeof(Control));
    if (control().version != layout_version) {
      std::fputs("outvote-host: this program and the oracle are of different releases\n", stderr);
      _exit(2);
    }
    room_ = control().output_limit;
    out_ = allocate_guarded(room_);
  }

  bool load(const char* path) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    auto& error = control().load_error;
    if (library == nullptr) {
      std::snprintf(error.data(), error.size(), "cannot load the library: %s", dlerror());
      return false;
    }
    const auto find = [&](const char* name) {
      return reinterpret_cast<Function>(dlsym(library, name));
    };
    function(Verb::init) = find("outvote_init");
    function(Verb::nop) = do_nothing;
    function(Verb::compile) = find("outvote_compile");
    function(Verb::run) = find("outvote_run");
    function(Verb::call) = find("outvote_call");
    if (function(Verb::run) != nullptr) return true;
    std::snprintf(error.data(), error.size(),
                  "library %s does not export the symbol outvote_run (C++ needs extern \"C\")",
                  path);
    return false;
  }

  /// Calls `init` now, so that forks need not. The first request that each gets is `init`, and is
  /// given this reply, whose bytes stay in the buffer until then.
  bool prepare_to_fork() {
    early_init_ = call({static_cast<std::int64_t>(Verb::init), 0}, "");
    owes_early_init_ = true;
    if (is_single_threaded()) return true;
    auto& error = control().load_error;
    std::snprintf(error.data(), error.size(),
                  "the library has started threads, which a fork would lack: set `fork = false`");
    return false;
  }

  void serve_round() {
    if (control().file_size != size_) map(control().file_size);
    const char* requests = memory_ + control().requests_offset;
    char* const replies = memory_ + control().replies_offset;
    const std::uint32_t count = control().request_count;
    const bool wants_features = control().wants_features != 0;
    const std::span room_for_features(reinterpret_cast<FeatureRecord*>(memory_ + features_offset),
                                      feature_capacity);
    if (wants_features) reset_coverage();
    std::uint32_t features = 0;
    std::size_t used = 0;
    for (std::uint32_t done = 0;
         done < count && used <= round_size && features <= feature_capacity / 2;) {
      Record request{};
      std::memcpy(&request, requests, sizeof request);
      const Record reply = call(request, requests + sizeof request);
      requests += sizeof request + request.size;
      if (wants_features) {
        features += collect_coverage(done, room_for_features.subspan(features));
        control().feature_count = features;
      }

      const bool valid = reply.is_valid_reply(room_);
      std::memcpy(replies + used, &reply, sizeof reply);
      if (valid) std::memcpy(replies + used + sizeof reply, out_, reply.size);
      control().reply_count.store(++done, std::memory_order_release);
      if (!valid) return;
      used += sizeof reply + reply.size;
    }
  }

 private:
  Control& control() { return *reinterpret_cast<Control*>(memory_); }
  Function& function(Verb verb) { return functions_[static_cast<std::size_t>(verb)]; }

  void map(std::size_t size) {
    void* memory = memory_ == nullptr ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED,
                                             memory_descriptor, 0)
                                      : mremap(memory_, size_, size, MREMAP_MAYMOVE);
    if (memory == MAP_FAILED) fail("map the shared memory");
    memory_ = static_cast<char*>(memory);
    size_ = size;
  }

  /// The library writes to a buffer of its own between forbidden pages, so that a stray write
  /// cannot change the answer to another case.
  static std::uint8_t* allocate_guarded(std::size_t size) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t rounded = (size + page - 1) / page * page;
    void* memory = mmap(nullptr, rounded + 2 * page, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) fail("reserve `output_limit` bytes");
    std::uint8_t* const start = static_cast<std::uint8_t*>(memory) + page;
    if (mprotect(start, rounded, PROT_READ | PROT_WRITE) != 0) fail("reserve `output_limit` bytes");
    return start;
  }

  Record call(Record request, const char* payload) {
    if (std::exchange(owes_early_init_, false)) return early_init_;
    const auto verb = static_cast<Verb>(request.code);
    if (verb != Verb::cover) return call(function(verb), request, payload);
    start_noting_blocks();
    call(function(Verb::run), request, payload);
    const std::size_t size = write_blocks({reinterpret_cast<char*>(out_), room_});
    return {size > 0 ? OUTVOTE_OK : OUTVOTE_SKIP, size};
  }

  Record call(Function target, Record request, const char* payload) {
    if (target == nullptr) return {OUTVOTE_SKIP, 0};
    // A copy of the exact size lets a sanitizer see a read past the end.
    auto* input = static_cast<std::uint8_t*>(std::malloc(request.size));
    if (input == nullptr) fail("copy the input");
    std::memcpy(input, payload, request.size);
    std::size_t size = room_;
    const int status = target(input, request.size, out_, &size);
    std::free(input);
    // A bare `return OUTVOTE_ERROR` leaves the room in place, and means no message.
    if (status != OUTVOTE_OK && size == room_) size = 0;
    return {status, size};
  }

  char* memory_ = nullptr;
  std::size_t size_ = 0;
  std::uint8_t* out_ = nullptr;
  std::size_t room_ = 0;
  Record early_init_{};
  bool owes_early_init_ = false;
  std::array<Function, static_cast<std::size_t>(Verb::source) + 1> functions_{};
};

[[noreturn]] void fail_to_fork() {
  std::perror("outvote-host: cannot fork");
  _exit(2);
}

/// False once the oracle has hung up.
bool read_order(Order& order) {
  return TEMP_FAILURE_RETRY(read(orders_descriptor, &order, 1)) == 1;
}

/// Gives the worker's wait status. `deaths` turns readable on SIGCHLD.
int await_worker(pid_t worker, int deaths) {
  std::array<pollfd, 2> events = {{{deaths, POLLIN}, {orders_descriptor, POLLIN}}};
  int status = 0;
  while (waitpid(worker, &status, WNOHANG) == 0) {
    if (poll(events.data(), events.size(), -1) <= 0) continue;
    signalfd_siginfo death{};
    if (events[0].revents != 0 && read(deaths, &death, sizeof death) < 0) fail_to_fork();
    if (events[1].revents == 0) continue;
    if (Order order{}; read_order(order)) {
      kill(worker, SIGKILL);
    } else {
      events[1].fd = -1;
    }
  }
  return status;
}

/// Reports a worker's end, and waits for the order to fork the next.
void report_and_await_order(int status) {
  // A ring that the worker had not read must not start the next one on a round.
  char ring = 0;
  while (recv(bell_descriptor, &ring, 1, MSG_DONTWAIT) == 1) continue;
  send(orders_descriptor, &status, sizeof status, MSG_NOSIGNAL);
  for (Order order = Order::kill; order != Order::fork;) {
    if (!read_order(order)) _exit(0);
  }
}

/// Returns only in a worker: a fork of this process. The process itself follows the oracle's
/// orders, as layout.h describes them, and exits when they end.
void fork_workers() {
  struct sigaction library_action{};
  const struct sigaction by_default{};
  sigaction(SIGCHLD, &by_default, &library_action);
  sigset_t library_mask;
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_signal, &library_mask);
  const int deaths = signalfd(-1, &child_signal, SFD_CLOEXEC);
  if (deaths < 0) fail_to_fork();

  std::fflush(nullptr);
  for (pid_t worker = fork(); worker != 0; worker = fork()) {
    if (worker < 0) fail_to_fork();
    report_and_await_order(await_worker(worker, deaths));
  }
  close(deaths);
  close(orders_descriptor);
  sigaction(SIGCHLD, &library_action, nullptr);
  sigprocmask(SIG_SETMASK, &library_mask, nullptr);
}

int serve(const char* library, bool forks) {
  // What the library printed before a crash should reach the log.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Host host;
  if (!host.load(library)) return 2;
  if (forks) {
    if (!host.prepare_to_fork()) return 2;
    fork_workers();
  }
  char ring = 0;
  while (TEMP_FAILURE_RETRY(read(bell_descriptor, &ring, 1)) == 1) {
    host.serve_round();
    if (TEMP_FAILURE_RETRY(write(bell_descriptor, &ring, 1)) != 1) fail("reach the oracle");
  }
  return 0;
}

}  // namespace
}  // namespace outvote::ffi

int main(int argc, char** argv) {
  using namespace outvote::ffi;
  const bool forks = argc == 3 && std::strcmp(argv[2], fork_flag) == 0 &&
                     fcntl(orders_descriptor, F_SETFD, FD_CLOEXEC) == 0;
  if ((argc != 2 && !forks) || fcntl(memory_descriptor, F_SETFD, FD_CLOEXEC) != 0 ||
      fcntl(bell_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("outvote-host is started by outvote, for an implementation with `ffi`\n", stderr);
    return 2;
  }
  return serve(argv[1], forks);
}
