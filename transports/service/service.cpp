#include "transports/service/service.h"

#include <fmt/core.h>

#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

/// A server that dies over and over must not bury the terminal.
constexpr std::uint64_t most_warnings = 5;

}  // namespace

Service::Service(ServiceConfig config, ServiceWarning warn)
    : config_(std::move(config)),
      address_(config_),
      warn_(std::move(warn)),
      process_(config_, address_) {}

Service::Life Service::bring_up(const std::atomic<bool>* stop) {
  const std::scoped_lock lock(mutex_);
  if (running_) {
    std::optional<Outage> outage = process_.glance();
    if (!outage) return life_;
    note_death(std::move(*outage));
  }
  if (failure_) throw LaunchError(*failure_);

  const std::optional<Outage> outage = process_.start(stop);
  if (!outage) {
    running_ = true;
    return ++life_;
  }
  const std::string message =
      fmt::format("{}: service '{}' cannot start{}: {}{}", config_.origin, config_.name,
                  life_ > 0 ? " again" : "", outage->cause, indent_last_lines(outage->log));
  // Triage goes on after a run's time is up, and may well need it.
  if (is_stopped(stop)) throw LaunchError(message);
  failure_ = message;
  if (life_ > 0) warn_(message + "\nthe implementations that need it are absent from here on");
  throw LaunchError(message);
}

std::optional<Outage> Service::ended(Life life, bool thoroughly, const std::atomic<bool>* stop) {
  const std::scoped_lock lock(mutex_);
  if (!running_ || life != life_) return last_death_;
  std::optional<Outage> outage = thoroughly ? process_.examine(stop) : process_.glance();
  const bool cut_short = is_stopped(stop);
  if (outage && !cut_short) note_death(*outage);
  return outage;
}

void Service::note_fatal_input(BytesView input) {
  const std::scoped_lock lock(mutex_);
  if (++fatal_inputs_ > most_warnings) return;
  constexpr std::size_t most_bytes = 2000;
  warn_(fmt::format(
      "service '{}' died again on one case alone, so that case may be the cause; its "
      "dependants are absent for it. The input:\n{}{}",
      config_.name, input.substr(0, most_bytes), input.size() > most_bytes ? "..." : ""));
}

void Service::note_death(Outage outage) {
  running_ = false;
  last_death_ = std::move(outage);
  if (life_ > most_warnings) return;
  warn_(fmt::format("service '{}' went down ({}); it is started again, and nobody is blamed{}{}",
                    config_.name, last_death_.cause,
                    life_ == most_warnings ? "; later restarts go unmentioned" : "",
                    indent_last_lines(last_death_.log)));
}

}  // namespace outvote
