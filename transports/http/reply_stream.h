#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "transports/http/endpoint.h"

namespace httplib {
class ClientImpl;
}

namespace outvote::http {

/// What passed through a connection's stream during one request.
///
/// httplib gives one error for a reply that broke off and for one that it could not read, although
/// only the first is the server's fault. It takes an interim reply, such as 103, for the final one.
/// Debian 12's also fails on trailers, and buffers a status line and headers without bound. It has
/// no hook for any of that, so its stream is wrapped.
struct ReplyTrace {
  static constexpr std::size_t longest_line = 8192;
  static constexpr std::size_t most_bytes = std::size_t{1} << 20;

  bool passed_limit() const { return line.size() > longest_line || bytes > most_bytes; }

  /// The caller says so for each piece of the body, which starts the count anew.
  void note_body() {
    bytes = 0;
    line.clear();
  }

  std::size_t bytes = 0;  ///< Of what is not the body.
  std::string line;       ///< The one that is being read.
  std::string last_line;
  bool reached_trailers = false;  ///< The last chunk was followed by a field.
  bool is_http = false;           ///< A line that starts as a status line does has come.
  bool ended = false;             ///< The connection had no more to give.
};

/// Its reads pass over interim replies, and fail once the limit is passed. The caller resets
/// `trace` for each request, and keeps it for as long as the client.
std::unique_ptr<httplib::ClientImpl> make_client(const Endpoint& endpoint, int port,
                                                 ReplyTrace& trace);

}  // namespace outvote::http
