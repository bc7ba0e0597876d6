#include "transports/ffi/host_process.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdlib>
#include <cstring>

#include "core/model/error.h"
#include "transports/waiting.h"

namespace outvote::ffi {
namespace {

namespace fs = std::filesystem;

fs::path find_host() {
  if (const char* chosen = std::getenv("OUTVOTE_HOST"); chosen != nullptr && *chosen != '\0') {
    return fs::absolute(chosen);
  }
  std::error_code ignored;
  const fs::path here = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const fs::path& folder : {here, here / "../libexec/outvote", fs::path(OUTVOTE_HOST_FOLDER),
                                 fs::path("/usr/libexec/outvote")}) {
    if (fs::exists(folder / "outvote-host", ignored)) return folder / "outvote-host";
  }
  throw Error(fmt::format("outvote-host is neither in {} nor in {}; set OUTVOTE_HOST to its path",
                          here.string(), OUTVOTE_HOST_FOLDER));
}

fs::path find_library(const TransportConfig& config) {
  fs::path path = fs::absolute(config.folder / std::get<FfiConfig>(config.kind).library);
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path;
  throw Error(fmt::format("library {} does not exist", path.lexically_normal().string()));
}

/// Opens a pair of sockets, keeps our end in `ours` and returns the host's.
Descriptor socket_to(Descriptor& ours) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("open a socket to the host");
  }
  ours = Descriptor(ends[0]);
  ours.set_nonblocking();
  return Descriptor(ends[1]);
}

}  // namespace

HostProcess::HostProcess(const TransportConfig& config) : memory_(config.output_limit) {
  ChildSpec spec = ChildSpec::of({find_host(), find_library(config)}, config);
  const Descriptor far_bell = socket_to(bell_);
  spec.shared = {memory_.descriptor(), far_bell.get()};
  Descriptor far_orders;
  if (std::get<FfiConfig>(config.kind).fork) {
    far_orders = socket_to(orders_);
    spec.shared.push_back(far_orders.get());
    spec.command.emplace_back(fork_flag);
  }
  child_.emplace(spec);
}

/// An idle host exits when the sockets close, which lets the library flush what it has.
HostProcess::~HostProcess() {
  bell_.close();
  orders_.close();
  child_->wait(longest_wait);
}

void HostProcess::await(bool closed, Duration limit) {
  std::array<pollfd, 3> events = {{{closed ? -1 : bell_.get(), POLLIN},
                                   {orders_.get(), POLLIN},
                                   {child_->exit_notice().get(), POLLIN}}};
  poll(events.data(), events.size(), static_cast<int>(limit / std::chrono::milliseconds(1)));
}

std::optional<Exit> HostProcess::worker_exit() {
  // Passing `memory_limit` ends the host with its copy, and only the host's exit says why.
  if (const std::optional<Exit> exit = child_->wait()) return exit;
  std::array<char, sizeof(int)> report{};
  if (orders_ && !copy_exit_ && orders_.read_some(report) == report.size()) {
    int status = 0;
    std::memcpy(&status, report.data(), sizeof status);
    copy_exit_ = Exit::of_status(status);
  }
  return copy_exit_;
}

void HostProcess::kill_worker() {
  if (takes_orders() && !worker_exit()) {
    give(Order::kill);
    await(/*closed=*/true, std::chrono::seconds(1));
  }
  if (!copy_exit_ && (!takes_orders() || !worker_exit())) child_->kill();
}

bool HostProcess::fork_worker() {
  if (!takes_orders()) return false;
  kill_worker();
  if (!takes_orders()) return false;
  // The last worker may have rung before it died, and may have scribbled on the memory.
  std::array<char, 1> stale{};
  while (bell_.read_some(stale) == 1U) continue;
  memory_.reset();
  copy_exit_.reset();
  give(Order::fork);
  return true;
}

void HostProcess::give(Order order) const {
  send(orders_.get(), &order, 1, MSG_NOSIGNAL);
}

}  // namespace outvote::ffi
