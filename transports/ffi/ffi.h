#pragma once

#include <memory>

#include "transports/session/session.h"

// The FFI transport calls a shared library. A small program, `outvote-host` (host/main.cpp), loads
// it, so that a crash of the library cannot harm the oracle. Read layout.h first: it describes the
// memory that the two processes share.
//
// For a batch of 1,000 cases, the oracle writes 1,000 requests into that memory and sends one byte
// on a socket, called the bell. The host calls `outvote_run` for each and rings back. If it dies
// when its count of replies is 41, the 42nd case was the one in flight.

namespace outvote {

/// A shared library, loaded by an `outvote-host` process.
std::unique_ptr<Session> open_ffi_session(const TransportConfig& config);

}  // namespace outvote
