#pragma once

#include <memory>
#include <string>

#include "transports/socket/dialect.h"

// The preset "jam-fuzz" drives implementations of the JAM blockchain over a socket. Read steps.h
// first, for how a case maps to the messages of messages.h. recording.h reads cases from published
// sessions.
//
// A case is a sequence: `call initialize` sets a state, and each `run` imports a block. The answer
// to a block is `ok` with the new state's root, or `error` if the target refuses the block.

namespace outvote::jam {

/// See Preset.
void check_option(const std::string& name, const std::string& value);

/// The fuzzer's side of the JAM fuzz protocol, version 1.
std::unique_ptr<sockets::Dialect> make_dialect(const TransportConfig& config);

}  // namespace outvote::jam
