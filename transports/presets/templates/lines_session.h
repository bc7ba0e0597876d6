#pragma once

#include <memory>

#include "transports/session/session.h"

namespace outvote::templates {

/// A program that reads a JSON message from each line of its standard input, and replies in the
/// same way on its standard output. `config` has a pipe and a preset of JSON messages.
std::unique_ptr<Session> open_lines_session(const TransportConfig& config);

}  // namespace outvote::templates
