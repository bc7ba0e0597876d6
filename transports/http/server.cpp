#include "transports/http/server.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/loopback.h"
#include "transports/replace_all.h"

namespace outvote::http {
namespace {

using namespace std::chrono_literals;
using Kind = Failure::Kind;

/// Whether a server that is still starting could fail like this.
bool may_pass(const Failure& failure) {
  return failure.kind != Kind::stopped && failure.kind != Kind::misdirected &&
         failure.kind != Kind::faulty && failure.kind != Kind::unreadable;
}

}  // namespace

Server::Server(const TransportConfig& config, Endpoint endpoint)
    : config_(config),
      start_(std::get<HttpConfig>(config.kind).start),
      endpoint_(std::move(endpoint)),
      port_(endpoint_.port) {}

std::optional<Failure> Server::make_ready(Client& client, const std::atomic<bool>* stop) {
  if (!doubted_ && !wait()) return std::nullopt;
  if (outage_ && Clock::now() < next_attempt_) return outage_;

  const Clock::time_point began = Clock::now();
  std::optional<Failure> failure = revive(client, stop);
  client.disconnect();
  doubted_ = failure.has_value();
  if (failure && failure->kind == Kind::stopped) return failure;
  if (failure) {
    failure->reason = fmt::format("{}: {}", endpoint_.describe(port_), failure->reason);
    // A server that stays away must not take most of the run's time.
    const Duration rest = std::max<Duration>(4 * (Clock::now() - began), 100ms);
    next_attempt_ = Clock::now() + std::max(rest, failure->retry_after);
  }
  was_ready_ = !failure;
  away_ = failure.has_value();
  outage_ = failure;
  return failure;
}

std::optional<Failure> Server::revive(Client& client, const std::atomic<bool>* stop) {
  if (is_ours() && (!is_running() || cases_left() == 0)) return restart(client, stop);
  client.use_port(port_);
  // Somebody else may be restarting a server that has only just gone.
  if (!is_ours() && was_ready_) return await(client, config_.timeout, stop);

  const bool first_contact = !is_ours() && !outage_;
  auto failure = client.probe({first_contact ? config_.start_timeout : config_.timeout, stop});
  if (!failure || !is_ours()) return failure;
  if (failure->kind == Kind::stopped || failure->kind == Kind::busy) return failure;
  return restart(client, stop);
}

std::optional<Failure> Server::restart(Client& client, const std::atomic<bool>* stop) {
  if (endpoint_.port != 0 && starts_ == 0) {
    // Votes would be cast in this team's name by whatever listens there.
    client.use_port(port_);
    auto failure = client.probe({config_.timeout, stop});
    if (failure && failure->kind == Kind::stopped) return failure;
    if (!failure || failure->kind != Kind::unreachable) {
      return Failure{Kind::misdirected, "another server is listening there; stop it or use {port}"};
    }
  }
  constexpr int most_attempts = 3;
  for (int attempt = 1;; ++attempt) {
    if (auto failure = spawn()) return failure;
    client.use_port(port_);
    auto failure = await(client, config_.start_timeout, stop);
    if (!failure) return failure;
    if (failure->body.empty()) failure->body = log();
    kill();
    // A free port can be taken before the server gets to it.
    const bool port_taken = failure->body.find("already in use") != std::string::npos;
    if (!port_taken || attempt == most_attempts) return failure;
  }
}

std::optional<Failure> Server::spawn() {
  const std::lock_guard lock(child_mutex_);
  child_.reset();
  try {
    if (endpoint_.port == 0) port_ = free_port();
    ChildSpec spec = ChildSpec::of(start_, config_).as_server();
    const std::string port = std::to_string(port_);
    for (std::string& argument : spec.command) replace_all(argument, "{port}", port);
    for (auto& [name, value] : spec.env) replace_all(value, "{port}", port);
    child_.emplace(spec);
  } catch (const Error& error) {
    return Failure{Kind::unreachable, error.what()};
  }
  ++starts_;
  served_ = 0;
  return std::nullopt;
}

std::optional<Failure> Server::await(Client& client, Duration limit,
                                     const std::atomic<bool>* stop) {
  const Clock::time_point end = Clock::now() + limit;
  while (true) {
    auto failure = client.probe({std::max<Duration>(end - Clock::now(), tick), stop});
    if (!failure || !may_pass(*failure)) return failure;
    if (const auto exit = wait()) {
      return Failure{Kind::unreachable, "`start` " + exit->describe() + " before it answered"};
    }
    const Duration delay = failure->kind == Kind::busy
                               ? std::max<Duration>(failure->retry_after, 200ms)
                               : Duration(10ms);
    if (Clock::now() + delay >= end) {
      if (is_ours()) failure->reason = timeout_reason(limit, "start_timeout");
      return failure;
    }
    if (!pause_for(delay, stop)) return Failure{Kind::stopped, "stopped"};
  }
}

std::uint64_t Server::cases_left() const {
  const std::uint64_t limit = config_.recycle_after;
  return limit == 0 || !is_ours() ? UINT64_MAX : limit - std::min<std::uint64_t>(limit, served_);
}

void Server::count_served(std::size_t cases) {
  served_ += cases;
  if (cases_left() == 0) doubt();
}

bool Server::is_running() {
  const std::lock_guard lock(child_mutex_);
  return child_ && !child_->wait();
}

std::optional<Exit> Server::wait(Duration limit) {
  const std::lock_guard lock(child_mutex_);
  return child_ ? child_->wait(limit) : std::nullopt;
}

void Server::kill() {
  const std::lock_guard lock(child_mutex_);
  doubted_ = true;
  child_.reset();
}

std::string Server::log() {
  const std::lock_guard lock(child_mutex_);
  return child_ ? child_->log().tail() : "";
}

void Server::clear_log() {
  const std::lock_guard lock(child_mutex_);
  if (child_) child_->log().clear();
}

}  // namespace outvote::http
