#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "transports/process/descriptor.h"
#include "transports/waiting.h"

namespace outvote::http {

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

}  // namespace outvote::http
