#pragma once

#include <netinet/in.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "transports/process/child.h"

// The process behind a `start` command: an HTTP server, a socket's target, or a service. All three
// are run in the same way, and differ only in how they are asked whether they are ready:
//
//   spec.fill_in("{port}", std::to_string(free_port()));
//   process.start(spec);
//   if (process.await_ready(start_timeout, stop, probe) != Startup::settled) ...
//   ...
//   if (the connection broke) exit = process.exit_after_lost_connection();
//
// What to say of a failure, and whether to start the server again, is for the caller to decide.

namespace outvote {

sockaddr_in loopback(int port);

/// A port of the loopback interface on which nothing listens just now. Throws an Error.
int free_port();

/// Another program can take a free port before the server binds it. Says whether a server that
/// wrote `log` and failed to come up lost that race, and gets another try. The first `attempt`
/// is 1.
bool deserves_another_port(std::string_view log, int attempt);

/// How the wait for a server ended.
enum class Startup : std::uint8_t {
  settled,  ///< The probe saw no reason to ask again.
  exited,
  timed_out,
  stopped,
};

/// Holds one process, or none: before `start`, after `kill`, and for a server that somebody else
/// runs. With none, no exit is ever reported and the log is empty. Destruction ends the process.
/// Safe to use from several threads.
class ServerProcess {
 public:
  /// Asks the server once whether it is ready, given the time that is left. Returns how long to
  /// pause before asking again, or nothing if it is ready or never will be.
  using Probe = std::function<std::optional<Duration>(Duration left)>;

  /// Ends the earlier process first. Throws an Error that gives the cause alone.
  void start(const ChildSpec& spec);
  void kill();

  /// Repeats `probe`, which may throw, for at most `limit`.
  Startup await_ready(Duration limit, const std::atomic<bool>* stop, const Probe& probe);

  bool is_running();

  // A dying process closes its sockets before its exit can be seen, so a request can fail while the
  // server still seems to run. These three differ in how long they wait for that exit.

  /// Does not wait, and so misses a process that is on its way out. Costs one system call.
  std::optional<Exit> exit();

  /// Waits only if the kernel is already tearing the process down, which takes long for one that
  /// holds much memory. A healthy server is not waited for.
  std::optional<Exit> exit_if_dying();

  /// Also gives a moment to a server that closes its sockets and then exits, and to a wrapper
  /// script that ends after its server.
  std::optional<Exit> exit_after_lost_connection();

  /// The tail of what the process has written.
  std::string log();
  void clear_log();
  /// As that of a Log.
  bool take_sanitizer_report();

 private:
  std::optional<Exit> wait(Duration limit);

  std::mutex mutex_;
  std::optional<Child> child_;
};

}  // namespace outvote
