#pragma once

#include "transports/presets/jam/recording.h"

// A trace is a folder of numbered files, such as `00000012.bin`, and perhaps `genesis.bin`. A
// numbered file holds the state before a block, the block, and the state after it. The genesis
// holds a header and a state. Each state is its root, and then its keys and values.

namespace outvote::jam {

/// By its name and its content, since any corpus may have numbered files.
bool is_trace_step(const std::filesystem::path& file);

/// Throws an Error that names the file at fault.
Recording read_trace(const std::filesystem::path& folder);

}  // namespace outvote::jam
