#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "transports/config.h"

namespace httplib {
struct Response;
}

namespace outvote::http {

/// Respells the codings in a reply's headers as httplib expects them, such as `GZIP` as `gzip`.
/// Returns what httplib could not read of this reply, if anything; it would hand that over as it
/// came, or wait for a body that never ends.
std::optional<std::string> prepare_for_body(httplib::Response& reply);

/// The wait that a Retry-After header asks for: in seconds, or as a date in any of HTTP's forms.
Duration parse_retry_after(const std::string& text);

}  // namespace outvote::http
