#include "transports/http/deadline.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <utility>

#include "transports/waiting.h"

namespace outvote::http {

SocketDeadline::SocketDeadline() : thread_([this] { keep_watch(); }) {}

SocketDeadline::~SocketDeadline() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void SocketDeadline::watch(int socket) {
  const std::lock_guard lock(mutex_);
  socket_ = Descriptor(fcntl(socket, F_DUPFD_CLOEXEC, 0));
}

void SocketDeadline::arm(Duration limit, const std::atomic<bool>* stop) {
  const std::lock_guard lock(mutex_);
  deadline_ = Clock::now() + limit;
  stop_ = stop;
  armed_ = true;
  // While requests follow one another the thread ticks on, so that they need not wake it.
  if (asleep_) wake_.notify_one();
}

bool SocketDeadline::disarm() {
  const std::lock_guard lock(mutex_);
  armed_ = false;
  return std::exchange(fired_, false);
}

void SocketDeadline::keep_watch() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (armed_ && (is_stopped(stop_) || Clock::now() >= deadline_)) {
      fired_ = true;
      shutdown(socket_.get(), SHUT_RDWR);
    }
    asleep_ = !armed_;
    if (asleep_) wake_.wait(lock);
    asleep_ = false;
    if (!closing_) wake_.wait_for(lock, longest_wait);
  }
}

}  // namespace outvote::http
