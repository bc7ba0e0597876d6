#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "transports/process/server_process.h"
#include "transports/process/watchdog.h"
#include "transports/service/config.h"

namespace outvote {

/// Where a service keeps its files and is reached. It stays the same across restarts, since the
/// implementations' commands hold it. Immutable; the folder is removed on destruction.
class ServiceAddress {
 public:
  /// Throws an Error if the folder cannot be made or no port is free.
  explicit ServiceAddress(const ServiceConfig& config);

  const std::string& socket() const { return socket_; }
  int port() const { return port_; }

  /// Replaces `{PREFIXfolder}`, `{PREFIXsocket}` and `{PREFIXport}` in `text`.
  void fill_in(std::string& text, std::string_view prefix = {}) const;

  /// Whether the path is short enough for a Unix socket.
  bool socket_fits() const;

  /// Each connects and hangs up at once. A listener whose queue is full counts.
  bool socket_listens() const;
  bool port_listens() const;

 private:
  TemporaryFolder folder_;
  int port_;
  std::string socket_;
};

/// Why a service is not running.
struct Outage {
  std::string cause;  ///< Such as "killed by SIGSEGV".
  std::string log;
};

/// The processes of one service. The config and the address must outlive it. Used by one thread at
/// a time. Waiting ends early once `stop`, which may be null, turns true.
class ServiceProcess {
 public:
  ServiceProcess(const ServiceConfig& config, const ServiceAddress& address)
      : config_(config), address_(address) {}
  ServiceProcess(const ServiceProcess&) = delete;
  ServiceProcess& operator=(const ServiceProcess&) = delete;

  /// Ends the process if there is one, starts another and waits until it is ready. The first call
  /// runs the set-up command too. Nothing on success.
  std::optional<Outage> start(const std::atomic<bool>* stop);

  /// Nothing while it runs. Costs one system call, but misses a process that is on its way out.
  std::optional<Outage> check_exit();

  /// Nothing if it runs and passes its readiness check.
  std::optional<Outage> check_health(const std::atomic<bool>* stop);

 private:
  ChildSpec spec_for(const Arguments& command) const;
  std::optional<Outage> check_address() const;
  std::optional<Outage> set_up(const std::atomic<bool>* stop) const;
  std::optional<Outage> await_ready(const std::atomic<bool>* stop);
  std::optional<Outage> probe(Duration limit, const std::atomic<bool>* stop) const;

  const ServiceConfig& config_;
  const ServiceAddress& address_;
  bool is_set_up_ = false;
  ServerProcess process_;
};

/// Is told, from any thread, what befalls a service in mid-run. The text may hold foreign text.
using ServiceWarning = std::function<void(const std::string&)>;

/// A service as its dependants share it: started on first use, started again when it has died, and
/// stopped on destruction. Safe to use from several threads.
class Service {
 public:
  /// Counts the starts, so that a dependant can tell whether the server is still the one it knew.
  using Life = std::uint64_t;

  /// Starts nothing yet.
  Service(ServiceConfig config, ServiceWarning warn);

  const std::string& name() const { return config_.name; }
  const ServiceAddress& address() const { return address_; }

  /// Starts it unless it runs. Throws a LaunchError, with the place in the panel file and the log,
  /// if that fails, and from then on without trying.
  Life bring_up(const std::atomic<bool>* stop);

  /// Nothing if `life` goes on, else how it ended. `thoroughly` adds the readiness check.
  std::optional<Outage> outage_of(Life life, bool thoroughly, const std::atomic<bool>* stop);

  /// Tells the user that it died twice on this input.
  void note_fatal_input(BytesView input);

 private:
  void note_death(Outage outage);

  const ServiceConfig config_;
  const ServiceAddress address_;
  const ServiceWarning warn_;

  std::mutex mutex_;
  ServiceProcess process_;
  bool running_ = false;
  Life life_ = 0;
  Outage last_death_;
  std::optional<std::string> failure_;  ///< Why it was given up.
  std::uint64_t fatal_inputs_ = 0;
};

/// Has the secrets in its `env` and its commands masked from now on.
void keep_secrets_of(const ServiceConfig& config);

}  // namespace outvote
