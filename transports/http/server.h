#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "transports/http/client.h"
#include "transports/http/turns.h"
#include "transports/process/server_process.h"

namespace outvote::http {

/// What one or more instances know of the server they talk to, and its process if there is a
/// `start` command. Safe to use from several threads. The config must outlive it.
class Server {
 public:
  Server(const TransportConfig& config, Endpoint endpoint);

  const Endpoint& endpoint() const { return endpoint_; }
  Turns& turns() { return turns_; }
  int port() const { return port_; }
  bool is_ours() const { return !start_.empty(); }

  /// How many processes have been started.
  int starts() const { return starts_; }

  /// A request has failed, so no case may be sent until `make_ready` has succeeded. Else the next
  /// case would be blamed for what this one did to the server.
  void doubt() { doubted_ = true; }
  bool is_doubted() const { return doubted_; }

  /// Whether the last attempt to make it ready failed.
  bool is_away() const { return away_; }

  /// Until our process is due to be recycled, which it is by the next `make_ready`.
  std::uint64_t cases_left() const;
  void count_served(std::size_t cases);

  /// Probes a doubted or dead server through `client`, and starts it again if need be. After a
  /// failure it gives that same failure for a while without trying. The caller must be alone.
  std::optional<Failure> make_ready(Client& client, const std::atomic<bool>* stop);

  /// Holds no process unless the server is ours. To end it, call `kill`.
  ServerProcess& process() { return process_; }
  void kill();

 private:
  std::optional<Failure> revive(Client& client, const std::atomic<bool>* stop);
  std::optional<Failure> restart(Client& client, const std::atomic<bool>* stop);
  std::optional<Failure> spawn();
  std::optional<Failure> await(Client& client, Duration limit, const std::atomic<bool>* stop);

  const TransportConfig& config_;
  const Arguments& start_;
  const Endpoint endpoint_;
  Turns turns_;
  std::atomic<int> port_;
  std::atomic<int> starts_ = 0;
  std::atomic<std::uint64_t> served_ = 0;
  std::atomic<bool> doubted_ = true;
  std::atomic<bool> away_ = false;

  // Touched only by an instance that is alone.
  bool was_ready_ = false;
  std::optional<Failure> outage_;
  Clock::time_point next_attempt_;

  ServerProcess process_;
};

}  // namespace outvote::http
