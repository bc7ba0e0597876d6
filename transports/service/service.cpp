#include "transports/service/service.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/model/bytes.h"
#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/process/descriptor.h"
#include "transports/process/server_process.h"
#include "transports/secret_variables.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

using namespace std::chrono_literals;

/// A server that dies over and over must not flood the terminal with warnings.
constexpr std::uint64_t most_warnings = 5;

Descriptor open_socket(int family) {
  Descriptor opened(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!opened) throw_system_error("open a socket");
  return opened;
}

template <typename Address>
bool listens(int family, const Address& address) {
  const Descriptor client = open_socket(family);
  if (connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
    return true;
  }
  if (errno != EINPROGRESS) return errno == EAGAIN;
  // On loopback a refusal comes at once, so silence means a full queue.
  constexpr int patience_ms = 100;
  pollfd outcome{.fd = client.get(), .events = POLLOUT};
  poll(&outcome, 1, patience_ms);
  return (outcome.revents & POLLERR) == 0;
}

double seconds(Duration time) {
  return std::chrono::duration<double>(time).count();
}

/// Runs a command to its end. Nothing if that is a success. `key` and `limit_key` are the settings
/// that hold the command and the limit.
std::optional<Outage> run_to_end(const ChildSpec& spec, std::string_view key, Duration limit,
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

ServiceAddress::ServiceAddress(const ServiceConfig& config)
    : port_(config.port != 0 ? config.port : free_port()) {
  std::string name = config.socket;
  replace_all(name, "{port}", std::to_string(port_));
  socket_ = (folder_.path() / name).native();
}

void ServiceAddress::fill_in(std::string& text, std::string_view prefix) const {
  replace_all(text, fmt::format("{{{}port}}", prefix), std::to_string(port_));
  replace_all(text, fmt::format("{{{}socket}}", prefix), socket_);
  replace_all(text, fmt::format("{{{}folder}}", prefix), folder_.path().native());
}

bool ServiceAddress::socket_fits() const {
  return socket_.size() < sizeof(sockaddr_un::sun_path);
}

bool ServiceAddress::socket_listens() const {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  socket_.copy(address.sun_path, sizeof address.sun_path - 1);
  return listens(AF_UNIX, address);
}

bool ServiceAddress::port_listens() const {
  return listens(AF_INET, loopback(port_));
}

std::optional<Outage> ServiceProcess::start(const std::atomic<bool>* stop) {
  process_.kill();
  std::optional<Outage> outage = check_address();
  try {
    if (!outage && !is_set_up_) outage = set_up(stop);
    if (outage) return outage;
    is_set_up_ = true;
    // A dead server leaves its socket file behind, and the next could not bind to it.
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

std::optional<Outage> ServiceProcess::check_exit() {
  if (process_.is_running()) return std::nullopt;
  const std::optional<Exit> exit = process_.exit();
  return Outage{exit ? exit->describe() : "it is not running", process_.log()};
}

std::optional<Outage> ServiceProcess::check_health(const std::atomic<bool>* stop) {
  process_.exit_if_dying();
  if (auto outage = check_exit()) return outage;
  std::optional<Outage> unready = probe(config_.start_timeout, stop);
  if (!unready || is_stopped(stop)) return unready;
  // If it is shutting down, its exit says more than the check does.
  if (process_.exit_after_lost_connection()) return check_exit();
  return Outage{unready->cause, process_.log() + unready->log};
}

ChildSpec ServiceProcess::spec_for(const Arguments& command) const {
  ChildSpec spec{command, config_.folder, config_.env};
  for (std::string& argument : spec.command) address_.fill_in(argument);
  for (auto& [name, value] : spec.env) address_.fill_in(value);
  keep_secrets_of(config_);
  spec.env = with_secrets(std::move(spec.env), config_.secret_env);
  return spec;
}

std::optional<Outage> ServiceProcess::check_address() const {
  if (config_.ready == Readiness::socket && !address_.socket_fits()) {
    return Outage{fmt::format("the path {} is too long for a socket; set TMPDIR to a shorter one",
                              address_.socket())};
  }
  // If another server has the fixed port, the implementations would talk to it instead.
  if (config_.port != 0 && address_.port_listens()) {
    return Outage{fmt::format("another server listens on port {}; stop it, or leave `port` out",
                              config_.port)};
  }
  return std::nullopt;
}

std::optional<Outage> ServiceProcess::set_up(const std::atomic<bool>* stop) const {
  if (config_.setup.empty()) return std::nullopt;
  return run_to_end(spec_for(config_.setup), "setup", config_.setup_timeout, "setup_timeout", stop);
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
    return run_to_end(spec_for(config_.ready_command), "ready", limit, "start_timeout", stop);
  }
  if (config_.ready == Readiness::socket) {
    if (address_.socket_listens()) return std::nullopt;
    return Outage{"nothing listens on its socket"};
  }
  if (address_.port_listens()) return std::nullopt;
  return Outage{fmt::format("nothing listens on 127.0.0.1:{}", address_.port())};
}

Service::Service(ServiceConfig config, ServiceWarning warn)
    : config_(std::move(config)),
      address_(config_),
      warn_(std::move(warn)),
      process_(config_, address_) {}

Service::Life Service::bring_up(const std::atomic<bool>* stop) {
  const std::scoped_lock lock(mutex_);
  if (running_) {
    std::optional<Outage> outage = process_.check_exit();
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
  // A start that was only interrupted is not remembered as a failure: triage goes on after a run's
  // time is up, and may need the service.
  if (is_stopped(stop)) throw LaunchError(message);
  failure_ = message;
  if (life_ > 0) warn_(message + "\nthe implementations that need it are absent from here on");
  throw LaunchError(message);
}

std::optional<Outage> Service::outage_of(Life life, bool thoroughly,
                                         const std::atomic<bool>* stop) {
  const std::scoped_lock lock(mutex_);
  if (!running_ || life != life_) return last_death_;
  std::optional<Outage> outage = thoroughly ? process_.check_health(stop) : process_.check_exit();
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

void keep_secrets_of(const ServiceConfig& config) {
  keep_secrets_of(config.env, config.secret_env);
  for (const Arguments& command : {config.setup, config.start, config.ready_command})
    keep_secrets_of(command);
}

}  // namespace outvote
