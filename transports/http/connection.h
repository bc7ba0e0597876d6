#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "transports/config.h"
#include "transports/http/endpoint.h"
#include "transports/http/reply_stream.h"
#include "transports/process/descriptor.h"
#include "transports/waiting.h"

namespace httplib {
class ClientImpl;
}

namespace outvote::http {

/// Why a request gave no answer. Whether anybody is to blame is decided elsewhere.
struct Failure {
  enum class Kind : std::uint8_t {
    stopped,      ///< The caller's stop flag was set.
    unreachable,  ///< No connection.
    misdirected,  ///< A certificate, or a status such as 401 or 404, points at the set-up.
    busy,         ///< 429 or 503, or a gateway's 502 or 504.
    unreadable,   ///< The reply may well be valid, but is too long, or httplib cannot read it.
    unsent,       ///< The connection closed before the request was all written.
    broken,       ///< The connection closed before the reply was whole, or that was no HTTP.
    timeout,
    faulty,  ///< A status that counts as a crash, or a bad frame.
  };

  Kind kind;
  std::string reason;
  std::string body;        ///< Of a reply with a failing status.
  Duration retry_after{};  ///< What a busy server asked for.
  int status = 0;          ///< Of the reply, if that is what failed.
};

/// Shuts a socket down, from a thread of its own, once time is up or a flag is set.
///
/// httplib's limits apply to each read, so a dripping reply outlives them, and its `stop` cannot
/// interrupt connecting or a TLS handshake.
class SocketDeadline {
 public:
  SocketDeadline();
  SocketDeadline(const SocketDeadline&) = delete;
  SocketDeadline& operator=(const SocketDeadline&) = delete;
  ~SocketDeadline();

  /// Keeps a duplicate, since the number may be closed and given to a stranger at any time.
  void watch(int socket);

  /// The duplicate. Only for the thread that calls `watch`.
  int socket() const { return socket_.get(); }

  /// Starts the clock, or starts it again. `stop` may be null, and must outlive `disarm`.
  void arm(Duration limit, const std::atomic<bool>* stop);

  /// Whether the socket was shut down since the last call.
  bool disarm();

 private:
  void keep_watch();

  std::mutex mutex_;
  std::condition_variable wake_;
  Descriptor socket_;
  Clock::time_point deadline_;
  const std::atomic<bool>* stop_ = nullptr;
  bool armed_ = false;
  bool fired_ = false;
  bool asleep_ = false;
  bool closing_ = false;
  std::thread thread_;
};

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
