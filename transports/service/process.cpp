#include "transports/service/process.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/model/error.h"
#include "transports/secret_variables.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

using namespace std::chrono_literals;

double seconds(Duration time) {
  return std::chrono::duration<double>(time).count();
}

/// Runs a command to its end. Nothing if that is a success. `key` and `limit_key` are the settings
/// that hold the command and the limit.
std::optional<Outage> run(const ChildSpec& spec, std::string_view key, Duration limit,
                          std::string_view limit_key, const std::atomic<bool>* stop) {
  Child child(spec);
  const Clock::time_point began = Clock::now();
  while (!is_stopped(stop)) {
    if (const std::optional<Exit> exit = child.wait(longest_wait)) {
      if (exit->code == 0 && exit->signal == 0) return std::nullopt;
      return Outage{fmt::format("`{}` {}", key, exit->describe()), child.log().tail()};
    }
    if (Clock::now() - began >= limit) {
      return Outage{
          fmt::format("`{}` did not end within {:g}s (`{}`)", key, seconds(limit), limit_key),
          child.log().tail()};
    }
  }
  return Outage{"interrupted"};
}

}  // namespace

std::optional<Outage> ServiceProcess::start(const std::atomic<bool>* stop) {
  process_.kill();
  std::optional<Outage> outage = check_address();
  try {
    if (!outage && !is_set_up_) outage = set_up(stop);
    if (outage) return outage;
    is_set_up_ = true;
    // What a dead server leaves there would keep the next from listening.
    unlink(address_.socket().c_str());
    ChildSpec spec = spec_for(config_.start);
    spec.stop_time = config_.stop_timeout;
    process_.start(spec);
    outage = await_ready(stop);
  } catch (const Error& error) {
    outage = Outage{error.what()};
  }
  if (outage) process_.kill();
  return outage;
}

std::optional<Outage> ServiceProcess::glance() {
  if (process_.is_running()) return std::nullopt;
  const std::optional<Exit> exit = process_.exit();
  return Outage{exit ? exit->describe() : "it is not running", process_.log()};
}

std::optional<Outage> ServiceProcess::examine(const std::atomic<bool>* stop) {
  process_.exit_if_dying();
  if (auto outage = glance()) return outage;
  std::optional<Outage> unready = probe(config_.start_timeout, stop);
  if (!unready || is_stopped(stop)) return unready;
  // If it is shutting down, its exit says more than the check does.
  if (process_.exit_after_lost_connection()) return glance();
  return Outage{unready->cause, process_.log() + unready->log};
}

ChildSpec ServiceProcess::spec_for(const Arguments& command) const {
  ChildSpec spec{command, config_.folder, config_.env};
  for (std::string& argument : spec.command) address_.fill_in(argument);
  for (auto& [name, value] : spec.env) address_.fill_in(value);
  keep_secrets_of(config_.env, config_.secret_env);
  spec.env = with_secrets(std::move(spec.env), config_.secret_env);
  return spec;
}

std::optional<Outage> ServiceProcess::check_address() const {
  if (config_.ready == Readiness::socket && !address_.socket_fits()) {
    return Outage{fmt::format("the path {} is too long for a socket; set TMPDIR to a shorter one",
                              address_.socket())};
  }
  // Cases would go to whatever listens there.
  if (config_.port != 0 && address_.port_listens()) {
    return Outage{fmt::format("another server listens on port {}; stop it, or leave `port` out",
                              config_.port)};
  }
  return std::nullopt;
}

std::optional<Outage> ServiceProcess::set_up(const std::atomic<bool>* stop) const {
  if (config_.setup.empty()) return std::nullopt;
  return run(spec_for(config_.setup), "setup", config_.setup_timeout, "setup_timeout", stop);
}

std::optional<Outage> ServiceProcess::await_ready(const std::atomic<bool>* stop) {
  // A check that is a process of its own would take the processor from the server.
  const Duration pause = config_.ready == Readiness::command ? 100ms : 20ms;
  std::optional<Outage> unready;
  const Startup startup = process_.await_ready(config_.start_timeout, stop, [&](Duration left) {
    unready = probe(std::max<Duration>(left, 1s), stop);
    return unready ? std::optional(pause) : std::nullopt;
  });
  if (startup == Startup::exited) {
    const Exit exit = *process_.exit();
    const bool detached = exit.code == 0 && exit.signal == 0;
    return Outage{fmt::format("`start` {} before it was ready{}", exit.describe(),
                              detached ? "; it must stay in the foreground" : ""),
                  process_.log()};
  }
  if (startup != Startup::timed_out) return unready;
  return Outage{fmt::format("not ready within {:g}s (`start_timeout`): {}",
                            seconds(config_.start_timeout), unready->cause),
                process_.log() + unready->log};
}

std::optional<Outage> ServiceProcess::probe(Duration limit, const std::atomic<bool>* stop) const {
  if (config_.ready == Readiness::command) {
    return run(spec_for(config_.ready_command), "ready", limit, "start_timeout", stop);
  }
  if (config_.ready == Readiness::socket) {
    if (address_.socket_listens()) return std::nullopt;
    return Outage{"nothing listens on its socket"};
  }
  if (address_.port_listens()) return std::nullopt;
  return Outage{fmt::format("nothing listens on 127.0.0.1:{}", address_.port())};
}

}  // namespace outvote
