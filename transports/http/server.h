#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "core/model/backoff.h"
#include "transports/http/client.h"
#include "transports/process/server_process.h"

namespace outvote::http {

/// Lets instances use one server together, or one of them have it alone. One that waits to be alone
/// goes first. Safe to use from several threads.
class Turns {
 private:
  friend class Turn;

  std::mutex mutex_;
  std::condition_variable changed_;
  int inside_ = 0;
  bool taken_alone_ = false;
  std::atomic<int> waiting_alone_ = 0;
  std::atomic<std::uint64_t> entries_ = 0;
};

/// The right to send requests, held until destruction.
class Turn {
 public:
  enum class Mode : std::uint8_t { together, alone };

  /// Waits for it, unless `stop`, which may be null, turns true.
  Turn(Turns& turns, Mode mode, const std::atomic<bool>* stop);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  /// False if the wait was stopped.
  explicit operator bool() const { return held_; }

  /// Whether another instance waits to be alone.
  bool wanted() const { return turns_.waiting_alone_ > 0; }

  /// Whether no other instance has had a turn during this one.
  bool undisturbed() const { return first_inside_ && turns_.entries_ == entry_; }

 private:
  Turns& turns_;
  bool held_ = false;
  bool first_inside_ = false;
  std::uint64_t entry_ = 0;
};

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
  Backoff backoff_;

  ServerProcess process_;
};

}  // namespace outvote::http
