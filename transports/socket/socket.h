#pragma once

#include <memory>

#include "core/model/implementation.h"
#include "transports/config.h"

// The socket transport talks to a server, called the target, over a Unix or TCP socket, one request
// at a time. Read target.h first, which starts the target and moves bytes. A Dialect (dialect.h)
// says what those bytes are, and session/ restarts the target when it dies.
//
// With the address "{socket}" and the start command ["./server", "{socket}"], each instance starts
// a server on a private path. The input "hi" goes out as its length and then its bytes:
// 02 00 00 00 68 69. A reply of the same form is the answer `ok`.

namespace outvote {
namespace sockets {
class Dialect;
}

/// Makes the dialect of a preset. `config` outlives it.
using MakeDialect = std::unique_ptr<sockets::Dialect> (*)(const TransportConfig& config);

/// With `{socket}` or `{port}` in the address, each instance has a process of its own. At a fixed
/// address all share one connection, and take turns by whole cases.
std::unique_ptr<Launcher> make_socket_launcher(TransportConfig config,
                                               MakeDialect make_dialect = nullptr);

/// Whether it speaks outvote's binary frames, and so has every verb.
bool is_framed(const TransportConfig& config);

}  // namespace outvote
