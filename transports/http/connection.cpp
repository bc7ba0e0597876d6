#include "transports/http/connection.h"

#include <fcntl.h>
#include <httplib.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <csignal>
#include <ctime>
#include <utility>

#include "transports/failures.h"
#include "transports/http/inflater.h"
#include "transports/waiting.h"

namespace outvote::http {
namespace {

using namespace std::chrono_literals;
using Kind = Failure::Kind;

/// Those that this build of httplib can undo.
constexpr std::array decodable_codings = {
#ifdef CPPHTTPLIB_BROTLI_SUPPORT
    "br",
#endif
#ifdef CPPHTTPLIB_ZSTD_SUPPORT
    "zstd",
#endif
    ""};

/// All the values of a header as one list in lower case, without `identity`, which changes nothing.
std::string codings_in(const httplib::Response& reply, const char* header) {
  std::vector<std::string> codings;
  const auto [first, end] = reply.headers.equal_range(header);
  for (auto line = first; line != end; ++line) {
    std::vector<std::string> items;
    for (std::string& item : boost::split(items, line->second, boost::is_any_of(","))) {
      item = boost::to_lower_copy(boost::trim_copy(item));
      if (!item.empty() && item != "identity") codings.push_back(item == "x-gzip" ? "gzip" : item);
    }
  }
  return boost::join(codings, ", ");
}

/// Respells the codings in a reply's headers as httplib expects them, such as `BR` as `br`, or
/// makes an `inflater` that takes its place. Returns what httplib could not read of this reply, if
/// anything; it would hand that over as it came, or wait for a body that never ends.
std::optional<std::string> prepare_for_body(httplib::Response& reply,
                                            std::optional<Inflater>& inflater) {
  if (reply.status < 200) return "an interim reply, HTTP " + std::to_string(reply.status);
  const std::string transfer = codings_in(reply, "Transfer-Encoding");
  if (!transfer.empty() && transfer != "chunked") return "Transfer-Encoding: " + transfer;
  const std::string content = codings_in(reply, "Content-Encoding");
  reply.headers.erase("Content-Encoding");
  if (content == "gzip" || content == "deflate") {
    inflater.emplace();
  } else if (std::ranges::count(decodable_codings, content) == 0) {
    return "Content-Encoding: " + content;
  } else if (!content.empty()) {
    reply.headers.emplace("Content-Encoding", content);
  }
  // A 304 has no body, whatever its headers say.
  if (reply.status == 304) {
    reply.headers.erase("Transfer-Encoding");
    reply.headers.erase("Content-Length");
    reply.headers.emplace("Content-Length", "0");
  }
  return std::nullopt;
}

/// The wait that a Retry-After header asks for: in seconds, or as a date in any of HTTP's forms.
Duration parse_retry_after(const std::string& text) {
  std::int64_t seconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  for (const char* form :
       {"%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %e %H:%M:%S %Y"}) {
    if (std::tm date{}; strptime(text.c_str(), form, &date) != nullptr) {
      seconds = timegm(&date) - std::time(nullptr);
    }
  }
  return std::clamp<std::chrono::seconds>(std::chrono::seconds(seconds), 0s, 24h);
}

/// Keeps a write to a closed socket, by httplib or by OpenSSL, from ending the program.
class NoSigpipe {
 public:
  NoSigpipe() {
    sigemptyset(&sigpipe_);
    sigaddset(&sigpipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe_, &previous_);
  }
  NoSigpipe(const NoSigpipe&) = delete;
  NoSigpipe& operator=(const NoSigpipe&) = delete;
  ~NoSigpipe() {
    const timespec no_wait{};
    sigtimedwait(&sigpipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
  }

 private:
  sigset_t sigpipe_{};
  sigset_t previous_{};
};

/// OpenSSL's verdict on the certificate, of which later releases of httplib tell in the result.
template <typename Client, typename Result>
long verify_result(const Client& client, const Result& result) {
  if constexpr (requires { result.ssl_backend_error(); }) {
    return static_cast<long>(result.ssl_backend_error());
  } else {
    return client.get_openssl_verify_result();
  }
}

template <typename Client>
void leave_paths_alone(Client& client) {
  if constexpr (requires { client.set_path_encode(false); }) {
    client.set_path_encode(false);
  } else {
    client.set_url_encode(false);
  }
}

std::string why_untrusted(long result) {
  switch (result) {
    case X509_V_OK:
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
      return "it is for another host; its subjectAltName must list this one";
    case X509_V_ERR_CERT_HAS_EXPIRED:
      return "it has expired";
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
      return "its authority is unknown; give that authority's certificate as `ca_file`";
    default:
      return "OpenSSL's verification error " + std::to_string(result);
  }
}

Failure untrusted(long verify_result) {
  return {Kind::misdirected, "its certificate is not trusted: " + why_untrusted(verify_result)};
}

Failure unreadable(const std::string& what) {
  return {Kind::unreadable, "outvote's HTTP library, cpp-httplib, cannot read its reply: " + what};
}

Failure explain(const httplib::Result& result, const httplib::ClientImpl& client) {
  switch (result.error()) {
    case httplib::Error::Connection:
    case httplib::Error::ConnectionTimeout:
      return {Kind::unreachable, "no connection could be made"};
    case httplib::Error::SSLConnection:
      return {Kind::unreachable, "the TLS handshake failed"};
    case httplib::Error::SSLLoadingCerts:
      return {Kind::misdirected, "`ca_file` holds no usable certificate"};
    case httplib::Error::SSLServerVerification:
      return untrusted(verify_result(static_cast<const httplib::SSLClient&>(client), result));
    case httplib::Error::Write:
      return {Kind::unsent, "closed the connection before it had read the request"};
    default:
      return {Kind::broken, "closed the connection without a whole HTTP reply"};
  }
}

/// A server without TCP_NODELAY holds the body back until the headers are acknowledged.
void acknowledge_now([[maybe_unused]] int socket) {
#ifdef TCP_QUICKACK
  const int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
#endif
}

}  // namespace

SocketDeadline::SocketDeadline() : thread_([this] { keep_watch(); }) {}

SocketDeadline::~SocketDeadline() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void SocketDeadline::watch(int socket) {
  const std::lock_guard lock(mutex_);
  socket_ = Descriptor(fcntl(socket, F_DUPFD_CLOEXEC, 0));
}

void SocketDeadline::arm(Duration limit, const std::atomic<bool>* stop) {
  const std::lock_guard lock(mutex_);
  deadline_ = Clock::now() + limit;
  stop_ = stop;
  armed_ = true;
  // While requests follow one another the thread ticks on, so that they need not wake it.
  if (asleep_) wake_.notify_one();
}

bool SocketDeadline::disarm() {
  const std::lock_guard lock(mutex_);
  armed_ = false;
  return std::exchange(fired_, false);
}

void SocketDeadline::keep_watch() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (armed_ && (is_stopped(stop_) || Clock::now() >= deadline_)) {
      fired_ = true;
      shutdown(socket_.get(), SHUT_RDWR);
    }
    asleep_ = !armed_;
    if (asleep_) wake_.wait(lock);
    asleep_ = false;
    if (!closing_) wake_.wait_for(lock, longest_wait);
  }
}

void StallDetector::record(bool reused, Duration time) {
  const bool slow = time > 35ms;
  if (reused) {
    slow_in_a_row_ = slow ? slow_in_a_row_ + 1 : 0;
  } else if (slow_in_a_row_ >= suspicious) {
    // A server that is slow on a new connection too is just slow: leave it be for a while.
    stalls_ = stalls_ || !slow;
    slow_in_a_row_ = -10 * suspicious;
  }
}

Connection::Connection(const Endpoint& endpoint, int port)
    : endpoint_(endpoint), port_(port), client_(make_client(endpoint, port, trace_)) {
  client_->set_keep_alive(true);
  client_->set_tcp_nodelay(true);
  client_->set_follow_location(false);
  leave_paths_alone(*client_);
  client_->set_socket_options([this](int socket) {
    deadline_.watch(socket);
    reused_ = false;
  });
}

Connection::~Connection() {
  close();
}

void Connection::close() {
  const NoSigpipe guard;
  client_->stop();
}

Response Connection::send(const Request& request, const Limits& limits) {
  if (!stalls_.wants_reuse()) close();
  // Only a backstop: the deadline comes first.
  const auto backstop = std::chrono::ceil<std::chrono::seconds>(limits.time) + 1s;
  client_->set_connection_timeout(backstop);
  client_->set_read_timeout(backstop);
  client_->set_write_timeout(backstop);

  httplib::Request outgoing;
  outgoing.method = request.method;
  outgoing.path = endpoint_.path;
  outgoing.headers.insert(endpoint_.headers.begin(), endpoint_.headers.end());
  outgoing.body = request.body;
  Response response;
  std::optional<std::string> obstacle;
  std::optional<Inflater> inflater;
  outgoing.response_handler = [&](const httplib::Response& head) {
    acknowledge_now(deadline_.socket());
    response = {{}, head.status, parse_retry_after(head.get_header_value("Retry-After"))};
    // The reply is httplib's own and not constant. It picks the decoder after this call.
    obstacle = prepare_for_body(const_cast<httplib::Response&>(head), inflater);
    return !obstacle;
  };
  bool ended_early = false;
  const auto take = [&](BytesView piece) {
    ended_early = ended_early || !request.receive(response.status, piece);
    return !ended_early;
  };
  outgoing.content_receiver = [&](const char* data, std::size_t size, auto, auto) {
    trace_.note_body();
    return inflater ? inflater->feed({data, size}, take) : take({data, size});
  };

  const NoSigpipe guard;
  const Clock::time_point start = Clock::now();
  reused_ = true;
  trace_ = {};
  extend(limits);
  const httplib::Result result = client_->send(outgoing);
  const bool cut_off = deadline_.disarm();
  const bool whole = result || (response.status != 0 && trace_.reached_trailers);
  // A reply without a length looks whole when it is cut off.
  if ((whole && !cut_off && !trace_.passed_limit()) || ended_early) {
    stalls_.record(reused_, Clock::now() - start);
    if (result) response.status = result->status;  // No handler is called for a 204.
    return response;
  }
  close();
  if (is_stopped(limits.stop)) return {Failure{Kind::stopped, "stopped"}};
  if (obstacle) return {unreadable(*obstacle)};
  if (trace_.passed_limit()) {
    return {unreadable("its status line or headers pass 8 KiB a line, or 1 MiB in all")};
  }
  if (trace_.is_http && !trace_.ended && !cut_off) {
    return {unreadable("it stopped before the end, at a header or a coding that it cannot take")};
  }
  Failure failure = explain(result, *client_);
  if (cut_off && failure.kind != Kind::unreachable) {
    failure = {Kind::timeout, timeout_reason(limits.time)};
  }
  return {std::move(failure)};
}

}  // namespace outvote::http
