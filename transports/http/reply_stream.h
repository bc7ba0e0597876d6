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
/// Debian 12's httplib buffers a reply's status line and headers without bound, and a long status
/// line overflows its stack. It also takes an interim reply, such as 103, for the final one, and
/// fails on trailers. It has no hook for any of that, so its stream is wrapped. With a later
/// release nothing is wrapped, and this stays as it is made.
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
};

/// Its reads pass over interim replies, and fail once the limit is passed. The caller resets
/// `trace` for each request, and keeps it for as long as the client.
std::unique_ptr<httplib::ClientImpl> make_client(const Endpoint& endpoint, int port,
                                                 ReplyTrace& trace);

}  // namespace outvote::http
