#include "transports/socket/connection.h"

#include <fmt/core.h>
#include <sys/un.h>

#include <array>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/write.hpp>
#include <tuple>

#include "core/model/error.h"
#include "transports/waiting.h"

namespace outvote::sockets {
namespace {

namespace asio = boost::asio;
using Protocol = asio::generic::stream_protocol;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t longest_path = sizeof(sockaddr_un::sun_path) - 1;
constexpr std::size_t block_size = std::size_t{64} << 10;

Protocol::endpoint unix_endpoint(std::filesystem::path path) {
  if (path.native().size() > longest_path) path = std::filesystem::proximate(path);
  if (path.native().size() > longest_path) {
    throw Error(fmt::format("the path of a socket can have {} bytes at most, and {} has more",
                            longest_path, path.string()));
  }
  return asio::local::stream_protocol::endpoint(path.native());
}

std::vector<Protocol::endpoint> resolve(asio::io_context& context, const Address& address) {
  if (address.is_unix()) return {unix_endpoint(address.path)};
  error_code error;
  const auto entries = tcp::resolver(context).resolve(address.host, std::to_string(address.port),
                                                      tcp::resolver::numeric_service, error);
  if (error) throw Error(fmt::format("cannot find the host {}: {}", address.host, error.message()));
  std::vector<Protocol::endpoint> endpoints;
  for (const auto& entry : entries) endpoints.emplace_back(entry.endpoint());
  return endpoints;
}

}  // namespace

struct Connection::State {
  /// The completion handler of the one operation under way.
  auto handler() {
    outcome.reset();
    return [this](const error_code& error, std::size_t size = 0) {
      outcome = error;
      transferred = size;
    };
  }

  /// Runs that operation to its end.
  error_code finish(const Check& check) {
    context.restart();
    context.run_for(longest_wait);
    while (!outcome) {
      check();
      context.run_for(longest_wait);
    }
    return *outcome;
  }

  error_code connect(const Protocol::endpoint& endpoint, bool is_tcp, const Check& check) {
    error_code ignored;
    std::ignore = socket.close(ignored);
    socket.async_connect(endpoint, handler());
    if (const error_code error = finish(check)) return error;
    // A Unix socket with a full backlog seems to connect, but has no peer.
    error_code error;
    const Protocol::endpoint peer = socket.remote_endpoint(error);
    if (error || !is_tcp) return error;
    // Calling a free local port over and over can end in a connection to oneself.
    if (socket.local_endpoint(ignored) == peer) return asio::error::connection_refused;
    std::ignore = socket.set_option(tcp::no_delay(true), ignored);
    return {};
  }

  asio::io_context context{1};
  Protocol::socket socket{context};
  std::optional<error_code> outcome;
  std::size_t transferred = 0;
  std::array<char, block_size> block{};
  Bytes inbox;
  bool has_heard = false;
};

Connection::Connection() {
  try {
    state_ = std::make_unique<State>();
  } catch (const boost::system::system_error& error) {
    throw Error("cannot open a socket: " + error.code().message());
  }
}

Connection::~Connection() = default;

std::optional<std::string> Connection::connect(const Address& address, const Check& check) {
  error_code error = asio::error::host_not_found;
  for (const Protocol::endpoint& endpoint : resolve(state_->context, address)) {
    error = state_->connect(endpoint, !address.is_unix(), check);
    if (!error) return std::nullopt;
  }
  return error.message();
}

bool Connection::write(BytesView bytes, const Check& check) {
  asio::async_write(state_->socket, asio::buffer(bytes), state_->handler());
  return !state_->finish(check);
}

std::optional<Bytes> Connection::read(std::size_t size, const Check& check) {
  Bytes& inbox = state_->inbox;
  while (inbox.size() < size) {
    state_->socket.async_read_some(asio::buffer(state_->block), state_->handler());
    if (state_->finish(check)) return std::nullopt;
    inbox.append(state_->block.data(), state_->transferred);
    state_->has_heard = true;
    // A reply that drips in must not outlast the time limit.
    if (inbox.size() < size) check();
  }
  Bytes bytes = inbox.substr(0, size);
  inbox.erase(0, size);
  return bytes;
}

BytesView Connection::unread() const {
  return state_->inbox;
}

bool Connection::has_input() const {
  error_code ignored;
  return state_->socket.available(ignored) > 0;
}

bool Connection::is_idle() {
  error_code error;
  std::ignore = state_->socket.non_blocking(true, error);
  state_->socket.receive(asio::buffer(state_->block), Protocol::socket::message_peek, error);
  return error == asio::error::would_block && state_->inbox.empty();
}

bool Connection::was_turned_away() const {
  const error_code error = state_->outcome.value_or(error_code());
  return !state_->has_heard &&
         (error == asio::error::connection_reset || error == asio::error::broken_pipe);
}

}  // namespace outvote::sockets
