#include "transports/process/server_process.h"

#include <sys/socket.h>

#include "transports/process/table.h"
#include "transports/waiting.h"

namespace outvote {

sockaddr_in loopback(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  return address;
}

int free_port() {
  const Descriptor holder(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (!holder || bind(holder.get(), generic, size) != 0 ||
      getsockname(holder.get(), generic, &size) != 0) {
    throw_system_error("find a free port");
  }
  return ntohs(address.sin_port);
}

bool deserves_another_port(std::string_view log, int attempt) {
  constexpr int most_attempts = 3;
  return attempt < most_attempts && log.find("already in use") != std::string_view::npos;
}

void ServerProcess::start(const ChildSpec& spec) {
  const std::scoped_lock lock(mutex_);
  child_.emplace(spec);
}

void ServerProcess::kill() {
  const std::scoped_lock lock(mutex_);
  child_.reset();
}

Startup ServerProcess::await_ready(Duration limit, const std::atomic<bool>* stop,
                                   const Probe& probe) {
  const Clock::time_point end = Clock::now() + limit;
  while (const std::optional<Duration> pause = probe(end - Clock::now())) {
    if (is_stopped(stop)) return Startup::stopped;
    if (exit()) return Startup::exited;
    if (Clock::now() + *pause >= end) return Startup::timed_out;
    if (!pause_for(*pause, stop)) return Startup::stopped;
    // Once our process is gone, whatever answers the next probe is not it.
    if (exit()) return Startup::exited;
  }
  return Startup::settled;
}

bool ServerProcess::is_running() {
  const std::scoped_lock lock(mutex_);
  return child_ && !child_->wait();
}

std::optional<Exit> ServerProcess::exit() {
  return wait({});
}

std::optional<Exit> ServerProcess::exit_if_dying() {
  const std::scoped_lock lock(mutex_);
  if (!child_) return std::nullopt;
  const bool dying = find_process(child_->id()).value_or(ProcessEntry{}).exiting;
  return child_->wait(dying ? time_to_exit : Duration::zero());
}

std::optional<Exit> ServerProcess::exit_after_lost_connection() {
  const std::optional<Exit> ended = wait(std::chrono::milliseconds(200));
  return ended ? ended : exit_if_dying();
}

std::string ServerProcess::log() {
  const std::scoped_lock lock(mutex_);
  return child_ ? child_->log().tail() : "";
}

void ServerProcess::clear_log() {
  const std::scoped_lock lock(mutex_);
  if (child_) child_->log().clear();
}

bool ServerProcess::take_sanitizer_report() {
  const std::scoped_lock lock(mutex_);
  return child_ && child_->log().take_sanitizer_report();
}

std::optional<Exit> ServerProcess::wait(Duration limit) {
  const std::scoped_lock lock(mutex_);
  return child_ ? child_->wait(limit) : std::nullopt;
}

}  // namespace outvote
