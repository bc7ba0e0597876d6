#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "transports/process/server_process.h"
#include "transports/service/address.h"

namespace outvote {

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
  std::optional<Outage> glance();

  /// Nothing if it runs and passes its readiness check.
  std::optional<Outage> examine(const std::atomic<bool>* stop);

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

}  // namespace outvote
