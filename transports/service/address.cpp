#include "transports/service/address.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>

#include "transports/process/descriptor.h"
#include "transports/process/server_process.h"
#include "transports/replace_all.h"

namespace outvote {
namespace {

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

}  // namespace outvote
