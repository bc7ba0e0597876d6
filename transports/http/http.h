#pragma once

#include <memory>

#include "core/model/implementation.h"
#include "transports/config.h"

// The HTTP transport posts cases to a server, which it may have started itself. Read http.cpp
// first: it decides which case is to blame for a failure. server.h keeps the server ready, client.h
// turns steps into requests and replies into answers, and connection.h sends one request within a
// time limit.
//
// With the URL "http://127.0.0.1:{port}/parse", the input `[1` is the body of a POST. Status 200
// makes the reply's body the value of an `ok`, 400 is an `error` and 500 a `crash`. Status 401
// points at the set-up, so the answer is `absent` and nobody is blamed.

namespace outvote {

/// `config.kind` must hold an HttpConfig. Checks and starts nothing before `launch`.
///
/// With `{port}` each instance has a server of its own. Otherwise all instances share one, and so
/// its state; if the launcher started it, it ends with the last of them.
std::unique_ptr<Launcher> make_http_launcher(TransportConfig config);

}  // namespace outvote
