#pragma once

#include <bit>
#include <optional>

#include "transports/process/server_process.h"
#include "transports/socket/connection.h"
#include "transports/waiting.h"

namespace outvote::sockets {

/// Unwinds a dialect from the middle of an exchange to its session, where it becomes an answer.
struct Halt {
  Status status;  ///< A crash or a timeout; `absent` if no step is to blame.
  std::string reason;
};

/// A connection to an implementation, and its process if there is a `start` command. What waits
/// throws a Halt when the time is up, the target has gone or the user has asked to stop; after
/// that only `log` is of use. Used by one thread at a time. The config must outlive it.
class Target {
 public:
  explicit Target(const TransportConfig& config);

  /// Starts the process, if it is ours, and connects as soon as it listens. An earlier connection
  /// is closed and its process replaced, since many targets serve only one.
  void open();

  /// Closes the connection, and makes a new one to the same process.
  void reconnect();
  bool is_ours() const { return !socket_.start.empty(); }

  /// Sets the limits for what follows.
  void allow(Duration timeout, const std::atomic<bool>* stop);
  /// The same limits, counted from now.
  void allow_anew() { allow(timeout_, stop_); }

  void send(BytesView bytes);
  Bytes receive(std::size_t size);
  /// The last part of a reply, whose size the target has announced.
  Bytes receive_body(std::size_t size);

  /// Sends a message and receives one, each after its length as a u32.
  Bytes transact(BytesView request, std::endian order = std::endian::little);

  bool alive();

  /// The tail of what our process has written.
  std::string log() { return process_.log(); }
  void clear_log() { process_.clear_log(); }
  bool take_sanitizer_report() { return process_.take_sanitizer_report(); }

 private:
  void open_once();
  void spawn();
  /// A target that is not ours is called again for as long as `patience`.
  void connect(Duration patience = {});
  void claim_fixed_address();
  void check();
  bool was_already_gone();
  [[noreturn]] void report_loss();

  const TransportConfig& config_;
  const SocketConfig& socket_;
  std::optional<TemporaryFolder> socket_folder_;
  std::optional<TemporaryFolder> own_folder_;  ///< Empty at each start.
  Address address_;
  ServerProcess process_;
  std::optional<Connection> connection_;
  Duration timeout_{};
  Clock::time_point deadline_;
  const std::atomic<bool>* stop_ = nullptr;
};

}  // namespace outvote::sockets
