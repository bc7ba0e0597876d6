#pragma once

#include "transports/presets/jam/messages.h"

namespace outvote::jam {

/// The root of the state's Merkle trie (Gray Paper, appendix D).
Bytes state_root(const State& state);

}  // namespace outvote::jam
