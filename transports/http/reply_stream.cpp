#include "transports/http/reply_stream.h"

#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <chrono>
#include <optional>
#include <string_view>
#include <utility>

#include "core/model/error.h"

// Later releases make SSLClient final, although the only way to its stream is still to override.
#define final  // NOLINT
#include <httplib.h>
#undef final

namespace outvote::http {
namespace {

bool is_interim(std::string_view status_line) {
  return status_line.starts_with("HTTP/1.1 1") && !status_line.starts_with("HTTP/1.1 101");
}

bool is_last_chunk(std::string_view size_line) {
  const std::size_t end = size_line.find_first_not_of('0');
  return end > 0 && end != std::string_view::npos && end == size_line.find_first_of("; \t\r");
}

// httplib's virtual functions differ from release to release, so these two classes have them all,
// without `override`. They are templates, of which only the functions that override are compiled.
// NOLINTBEGIN(modernize-use-override)

/// Serves one request.
template <typename Stream>
class TracedStream final : public Stream {
 public:
  TracedStream(Stream& inner, ReplyTrace& trace) : inner_(inner), trace_(trace) {}

  ssize_t read(char* data, std::size_t size) override {
    if (!status_line_ && !find_status_line()) return -1;
    if (!status_line_ || status_line_->empty()) return read_traced(data, size);
    const std::size_t count = status_line_->copy(data, size);
    status_line_->erase(0, count);
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* data, std::size_t size) override { return inner_.write(data, size); }
  bool is_readable() const override { return inner_.is_readable(); }
  bool is_writable() const { return inner_.is_writable(); }
  bool wait_readable() const { return inner_.wait_readable(); }
  bool wait_writable() const { return inner_.wait_writable(); }
  bool is_peer_alive() const { return inner_.is_peer_alive(); }
  time_t duration() const { return inner_.duration(); }
  socket_t socket() const override { return inner_.socket(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    inner_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    inner_.get_local_ip_and_port(ip, port);
  }

 private:
  ssize_t read_traced(char* data, std::size_t size) {
    const ssize_t count = trace_.passed_limit() ? -1 : inner_.read(data, size);
    trace_.ended = trace_.ended || count <= 0;
    // httplib reads lines a byte at a time, and bodies in blocks.
    if (size != 1 || count != 1) return count;
    ++trace_.bytes;
    trace_.line += *data;
    if (*data == '\n') {
      trace_.reached_trailers =
          is_last_chunk(trace_.last_line) && trace_.line.find(':') != std::string::npos;
      trace_.last_line = std::exchange(trace_.line, {});
    }
    return count;
  }

  bool read_line() {
    for (char byte = 0; byte != '\n';) {
      if (read_traced(&byte, 1) != 1) return false;
    }
    return true;
  }

  /// Reads up to the end of the final reply's status line.
  bool find_status_line() {
    while (read_line()) {
      if (!is_interim(trace_.last_line)) {
        status_line_ = trace_.last_line;
        trace_.is_http = status_line_->starts_with("HTTP/1.");
        return true;
      }
      while (trace_.last_line != "\r\n") {
        if (!read_line()) return false;
      }
    }
    return false;
  }

  Stream& inner_;
  ReplyTrace& trace_;
  std::optional<std::string> status_line_;  ///< What httplib has yet to read of it.
};

template <typename Client>
class Traced final : public Client {
 public:
  Traced(const std::string& host, int port, ReplyTrace& trace)
      : Client(host, port), trace_(trace) {}

 private:
  using Socket = typename Client::Socket;
  using Callback = std::function<bool(httplib::Stream&)>;

  // The base's are private, which is why this file is compiled without access control.
  bool process_socket(const Socket& socket, Callback callback) {
    return Client::process_socket(socket, traced(std::move(callback)));
  }
  bool process_socket(const Socket& socket, std::chrono::steady_clock::time_point start,
                      Callback callback) {
    return Client::process_socket(socket, start, traced(std::move(callback)));
  }

  Callback traced(Callback callback) {
    return [this, callback = std::move(callback)](httplib::Stream& stream) {
      TracedStream<httplib::Stream> wrapped(stream, trace_);
      return callback(wrapped);
    };
  }

  ReplyTrace& trace_;
};

// NOLINTEND(modernize-use-override)

/// httplib's own check goes by the common name too, which RFC 9110 forbids in section 4.3.4.
void require_host(httplib::SSLClient& client, const std::string& host) {
  X509_VERIFY_PARAM* check = SSL_CTX_get0_param(static_cast<SSL_CTX*>(client.ctx_));
  X509_VERIFY_PARAM_set_hostflags(
      check, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  if (X509_VERIFY_PARAM_set1_ip_asc(check, host.c_str()) != 1 &&
      X509_VERIFY_PARAM_set1_host(check, host.data(), host.size()) != 1) {
    throw Error("no certificate can be checked against the host " + host);
  }
}

}  // namespace

std::unique_ptr<httplib::ClientImpl> make_client(const Endpoint& endpoint, int port,
                                                 ReplyTrace& trace) {
  if (!endpoint.tls)
    return std::make_unique<Traced<httplib::ClientImpl>>(endpoint.host, port, trace);
  auto client = std::make_unique<Traced<httplib::SSLClient>>(endpoint.host, port, trace);
  client->enable_server_certificate_verification(true);
  require_host(*client, endpoint.host);
  if (!endpoint.ca_file.empty()) client->set_ca_cert_path(endpoint.ca_file.string());
  return client;
}

}  // namespace outvote::http
