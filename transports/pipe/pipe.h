#pragma once

#include <memory>

#include "transports/session/session.h"

// The pipe transport keeps one adapter process, writes requests to its standard input and reads the
// replies from its standard output. Many requests are in flight at once, so a case costs no round
// trip.
//
// With hex framing, an adapter that turns "hi" into "HI" is asked and answers like this:
//
//   1000001 run 6869
//   1000001 ok 4849
//
// framing/ has the wire format, and session/ restarts the process when it dies.

namespace outvote {

/// An adapter that takes requests on standard input and replies on standard output.
std::unique_ptr<Session> open_pipe_session(const TransportConfig& config);

}  // namespace outvote
