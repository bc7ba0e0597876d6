#pragma once

#include <cstdint>
#include <string>

#include "transports/config.h"

namespace outvote::http {

/// Why a request gave no answer. Whether anybody is to blame is decided elsewhere.
struct Failure {
  enum class Kind : std::uint8_t {
    stopped,      ///< The caller's stop flag was set.
    unreachable,  ///< No connection.
    misdirected,  ///< A certificate, or a status such as 401 or 404, points at the set-up.
    busy,         ///< 429 or 503, or a gateway's 502 or 504.
    unreadable,   ///< The reply may well be valid, but httplib cannot read it.
    unsent,       ///< The connection closed before the request was all written.
    broken,       ///< The connection closed before the reply was whole, or that was no HTTP.
    timeout,
    faulty,  ///< A status that counts as a crash, a bad frame or too long an answer.
  };

  Kind kind;
  std::string reason;
  std::string body;        ///< Of a reply with a failing status.
  Duration retry_after{};  ///< What a busy server asked for.
  int status = 0;          ///< Of the reply, if that is what failed.
};

}  // namespace outvote::http
