#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "transports/http/deadline.h"
#include "transports/http/endpoint.h"
#include "transports/http/failure.h"
#include "transports/http/reply_stream.h"

namespace httplib {
class ClientImpl;
}

namespace outvote::http {

struct Limits {
  Duration time;                  ///< For a whole request, connecting included.
  const std::atomic<bool>* stop;  ///< May be null.
};

struct Request {
  const char* method = "POST";
  BytesView body;
  /// Takes the status and the next piece of the body, decompressed. False ends the request early,
  /// which is no failure.
  std::function<bool(int status, BytesView piece)> receive;
};

struct Response {
  std::optional<Failure> failure;  ///< If set, the rest means nothing.
  int status = 0;
  Duration retry_after{};
};

/// Decides whether keeping a connection alive is worth it. With a server that lacks TCP_NODELAY,
/// each request but a connection's first can wait 40 ms for a delayed acknowledgement.
class StallDetector {
 public:
  void record(bool reused, Duration time);
  bool wants_reuse() const { return !stalls_ && slow_in_a_row_ < suspicious; }

 private:
  static constexpr int suspicious = 3;

  int slow_in_a_row_ = 0;
  bool stalls_ = false;
};

/// A connection to one endpoint, opened when needed and kept alive. It never follows a redirect.
/// Used by one thread at a time. The endpoint must outlive it.
class Connection {
 public:
  Connection(const Endpoint& endpoint, int port);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  Response send(const Request& request, const Limits& limits);

  /// Starts the time limit again. For `Request::receive` to call.
  void extend(const Limits& limits) { deadline_.arm(limits.time, limits.stop); }

  void close();
  int port() const { return port_; }

 private:
  const Endpoint& endpoint_;
  int port_;
  SocketDeadline deadline_;
  StallDetector stalls_;
  ReplyTrace trace_;
  bool reused_ = false;
  std::unique_ptr<httplib::ClientImpl> client_;
};

}  // namespace outvote::http
