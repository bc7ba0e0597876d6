#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/implementation.h"
#include "transports/service/config.h"

// A service is a server that implementations need but that casts no vote, such as a database. Its
// failure must never count against them. Read this file first; service.h runs one service.
//
// Say that an adapter needs the service "db", and has "{db.socket}" in its command. The first
// launch starts db, waits until it listens, and starts the adapter with the socket's path. If db
// dies during a batch, those answers are dropped, both are started again, and the cases are
// repeated one by one.

namespace outvote {

class Service;

/// Makes launchers that share the services of one panel. Used by one thread. It need not outlive
/// them: a service stops once the pool, its dependants' launchers and their instances are gone.
class ServicePool {
 public:
  /// `warn` is told, from any thread, when a service dies in mid-run.
  explicit ServicePool(std::function<void(const std::string&)> warn) : warn_(std::move(warn)) {}

  /// As `make_launcher`, for an implementation that `needs` some services or none. They start with
  /// the first launch, whose LaunchError is theirs if they cannot.
  ///
  /// No answer that was given while one of them was down is kept: the service is started again and
  /// the cases are repeated on a fresh instance, or else they are `absent`.
  std::unique_ptr<Launcher> launcher(TransportConfig config,
                                     const std::vector<ServiceConfig>& needs);

 private:
  std::function<void(const std::string&)> warn_;
  std::map<std::string, std::shared_ptr<Service>> services_;  ///< By name.
};

}  // namespace outvote
