#include "transports/socket/target.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/bytes.h"
#include "transports/failures.h"
#include "transports/waiting.h"

namespace outvote::sockets {
namespace {

using namespace std::chrono_literals;

constexpr Duration pause_between_calls = 5ms;
constexpr std::size_t prefix_size = 4;

/// Some targets bind their socket anew for each session.
constexpr Duration rebind_grace = 1s;

Bytes encode_length(std::size_t length, std::endian order) {
  Bytes prefix;
  for (std::size_t i = 0; i < prefix_size; ++i) prefix += static_cast<char>(length >> (8 * i));
  if (order == std::endian::big) std::ranges::reverse(prefix);
  return prefix;
}

std::size_t decode_length(Bytes prefix, std::endian order) {
  if (order == std::endian::little) std::ranges::reverse(prefix);
  std::size_t length = 0;
  for (const unsigned char byte : prefix) length = length << 8 | byte;
  return length;
}

}  // namespace

Target::Target(const TransportConfig& config)
    : config_(config), socket_(std::get<SocketConfig>(config.kind)) {}

void Target::open() {
  const Duration step_timeout = timeout_;
  const bool picks_port = socket_.address.ends_with(":{port}");
  for (int attempt = 1;; ++attempt) {
    try {
      open_once();
      break;
    } catch (const Halt&) {
      if (!picks_port || is_stopped(stop_) || !deserves_another_port(log(), attempt)) throw;
    }
  }
  allow(step_timeout, stop_);
}

void Target::open_once() {
  allow(config_.start_timeout, stop_);
  connection_.reset();
  process_.kill();
  try {
    std::string address = socket_.address;
    if (address == "{socket}") {
      address = (socket_folder_.emplace().path() / "socket").string();
    } else if (is_private(address)) {
      replace_all(address, "{port}", std::to_string(free_port()));
    }
    address_ = Address::parse(address, config_.folder);
    if (is_ours()) spawn();
    connect();
  } catch (const Error& error) {
    throw Halt{Status::absent, error.what()};
  } catch (const Halt& halt) {
    const std::string cause = halt.status == Status::timeout
                                  ? timeout_reason(config_.start_timeout, "start_timeout")
                                  : halt.reason;
    throw Halt{Status::absent, fmt::format("waiting for {}: {}", address_.describe(), cause)};
  }
}

void Target::reconnect() {
  connection_.reset();
  try {
    connect(rebind_grace);
  } catch (const Error& error) {
    throw Halt{Status::absent, error.what()};
  }
}

void Target::spawn() {
  if (!is_private(socket_.address)) claim_fixed_address();
  ChildSpec spec = ChildSpec::of(socket_.start, config_).as_server();
  spec.fill_in("{folder}", own_folder_.emplace().path().native());
  if (address_.is_unix()) {
    spec.fill_in("{socket}", address_.path.native());
    spec.fill_in("{socket_folder}", address_.path.parent_path().native());
  } else {
    spec.fill_in("{port}", std::to_string(address_.port));
  }
  process_.start(spec);
}

void Target::claim_fixed_address() {
  // If another server has the address, its answers would be taken for this implementation's.
  if (!Connection().connect(address_, [this] { check(); })) {
    throw Error(fmt::format("something else is listening on {}; stop it, or leave out `start`",
                            address_.describe()));
  }
  // A killed process leaves its socket behind, and the next one could not bind to it.
  if (std::error_code ignored; std::filesystem::is_socket(address_.path, ignored)) {
    std::filesystem::remove(address_.path, ignored);
  }
}

void Target::connect(Duration patience) {
  const Clock::time_point last_call = Clock::now() + patience;
  connection_.emplace();
  const auto call = [&](Duration) -> std::optional<Duration> {
    const auto refusal = connection_->connect(address_, [this] { check(); });
    if (!refusal) return std::nullopt;
    if (is_ours() || Clock::now() < last_call) return pause_between_calls;
    throw Error(fmt::format("cannot connect to {}: {}", address_.describe(), *refusal));
  };
  if (process_.await_ready(deadline_ - Clock::now(), stop_, call) == Startup::settled) return;
  check();  // Throws for a stop or an exit.
  throw Halt{Status::timeout, timeout_reason(timeout_)};
}

void Target::allow(Duration timeout, const std::atomic<bool>* stop) {
  timeout_ = timeout;
  deadline_ = Clock::now() + timeout;
  stop_ = stop;
}

void Target::check() {
  if (is_stopped(stop_)) throw Halt{Status::absent, "interrupted"};
  if (Clock::now() >= deadline_) throw Halt{Status::timeout, timeout_reason(timeout_)};
  const std::optional<Exit> exit = process_.exit();
  // What it wrote before it went may still be on its way.
  if (exit && !(connection_ && connection_->has_input()))
    throw Halt{Status::crash, exit->describe()};
}

bool Target::was_already_gone() {
  if (is_ours() || !connection_->was_turned_away()) return false;
  try {
    return Connection().connect(address_, [this] { check(); }).has_value();
  } catch (const Error&) {
    return true;
  }
}

void Target::report_loss() {
  // A target that is dying of an earlier case can still accept a connection into its backlog. It
  // never reads this case, which must not be blamed.
  if (was_already_gone()) {
    throw Halt{Status::absent, address_.describe() + " went away before it read the request"};
  }
  const std::optional<Exit> exit = process_.exit_after_lost_connection();
  throw Halt{Status::crash, exit ? exit->describe() : "closed the connection"};
}

void Target::send(BytesView bytes) {
  if (!connection_->write(bytes, [this] { check(); })) report_loss();
}

Bytes Target::receive(std::size_t size) {
  std::optional<Bytes> bytes = connection_->read(size, [this] { check(); });
  if (!bytes) report_loss();
  return std::move(*bytes);
}

Bytes Target::receive_body(std::size_t size) {
  if (size > config_.output_limit) {
    throw Halt{Status::absent, output_limit_reason(config_.output_limit)};
  }
  Bytes body = receive(size);
  if (!connection_->unread().empty()) {
    throw Halt{Status::crash, "sent more than its reply: " + quote_start(connection_->unread())};
  }
  return body;
}

Bytes Target::transact(BytesView request, std::endian order) {
  send(encode_length(request.size(), order).append(request));
  return receive_body(decode_length(receive(prefix_size), order));
}

bool Target::alive() {
  return connection_ && connection_->is_idle() && !process_.exit();
}

}  // namespace outvote::sockets
