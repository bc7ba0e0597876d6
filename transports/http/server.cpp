#include "transports/http/server.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "transports/batch_progress.h"
#include "transports/failures.h"
#include "transports/waiting.h"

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

Turn::Turn(Turns& turns, Mode mode, const std::atomic<bool>* stop) : turns_(turns) {
  const bool alone = mode == Mode::alone;
  const auto is_free = [&] {
    return alone ? turns.inside_ == 0 : !turns.taken_alone_ && turns.waiting_alone_ == 0;
  };
  std::unique_lock lock(turns.mutex_);
  if (alone) ++turns.waiting_alone_;
  while (!is_free() && !is_stopped(stop)) turns.changed_.wait_for(lock, longest_wait);
  if (alone) --turns.waiting_alone_;
  if (is_stopped(stop)) return;

  held_ = true;
  first_inside_ = turns.inside_++ == 0;
  turns.taken_alone_ = alone;
  entry_ = ++turns.entries_;
}

Turn::~Turn() {
  if (!held_) return;
  const std::lock_guard lock(turns_.mutex_);
  --turns_.inside_;
  turns_.taken_alone_ = false;
  turns_.changed_.notify_all();
}

Server::Server(const TransportConfig& config, Endpoint endpoint)
    : config_(config),
      start_(std::get<HttpConfig>(config.kind).start),
      endpoint_(std::move(endpoint)),
      port_(endpoint_.port) {}

std::optional<Failure> Server::make_ready(Client& client, const std::atomic<bool>* stop) {
  if (!doubted_ && !process_.exit()) return std::nullopt;
  if (!backoff_.is_due()) return outage_;

  const Clock::time_point began = Clock::now();
  std::optional<Failure> failure = revive(client, stop);
  client.disconnect();
  doubted_ = failure.has_value();
  if (failure && failure->kind == Kind::stopped) return failure;
  if (failure) {
    failure->reason = fmt::format("{}: {}", endpoint_.describe(port_), failure->reason);
    backoff_.note_failure(began, failure->retry_after);
  } else {
    backoff_.note_success();
  }
  was_ready_ = !failure;
  away_ = failure.has_value();
  outage_ = failure;
  return failure;
}

std::optional<Failure> Server::revive(Client& client, const std::atomic<bool>* stop) {
  if (is_ours() && (!process_.is_running() || cases_left() == 0)) return restart(client, stop);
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
    // If another server has the fixed port, its answers would be taken for this implementation's.
    client.use_port(port_);
    auto failure = client.probe({config_.timeout, stop});
    if (failure && failure->kind == Kind::stopped) return failure;
    if (!failure || failure->kind != Kind::unreachable) {
      return Failure{Kind::misdirected, "another server is listening there; stop it or use {port}"};
    }
  }
  for (int attempt = 1;; ++attempt) {
    if (auto failure = spawn()) return failure;
    client.use_port(port_);
    auto failure = await(client, config_.start_timeout, stop);
    if (!failure) return failure;
    if (failure->body.empty()) failure->body = process_.log();
    kill();
    if (!deserves_another_port(failure->body, attempt)) return failure;
  }
}

std::optional<Failure> Server::spawn() {
  process_.kill();
  try {
    if (endpoint_.port == 0) port_ = free_port();
    ChildSpec spec = ChildSpec::of(start_, config_).as_server();
    spec.fill_in("{port}", std::to_string(port_));
    process_.start(spec);
  } catch (const Error& error) {
    return Failure{Kind::unreachable, error.what()};
  }
  ++starts_;
  served_ = 0;
  return std::nullopt;
}

std::optional<Failure> Server::await(Client& client, Duration limit,
                                     const std::atomic<bool>* stop) {
  std::optional<Failure> failure;
  const auto probe = [&](Duration left) -> std::optional<Duration> {
    failure = client.probe({std::max(left, longest_wait), stop});
    if (!failure || !may_pass(*failure)) return std::nullopt;
    return failure->kind == Kind::busy ? std::max<Duration>(failure->retry_after, 200ms) : 10ms;
  };
  const Startup startup = process_.await_ready(limit, stop, probe);
  if (startup == Startup::stopped) return Failure{Kind::stopped, "stopped"};
  if (startup == Startup::exited) {
    return Failure{Kind::unreachable,
                   "`start` " + process_.exit()->describe() + " before it answered"};
  }
  if (startup == Startup::timed_out && is_ours()) {
    failure->reason = timeout_reason(limit, "start_timeout");
  }
  return failure;
}

std::uint64_t Server::cases_left() const {
  return cases_until_recycling(is_ours() ? config_.recycle_after : 0, served_);
}

void Server::count_served(std::size_t cases) {
  served_ += cases;
  if (cases_left() == 0) doubt();
}

void Server::kill() {
  doubted_ = true;
  process_.kill();
}

}  // namespace outvote::http
