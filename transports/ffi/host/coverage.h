#pragma once

#include <cstdint>
#include <span>

#include "transports/ffi/layout.h"

// What SanitizerCoverage records in the host's process. The state is global, since the compiler's
// callbacks have no argument to carry it. A library's threads may race on it and lose a count.

namespace outvote::ffi {

/// Clears all counters, and forgets which features were reported.
void reset_coverage();

/// Clears the counters of the request just served, and writes to `out`, as far as there is room,
/// those of its features that were not reported before. Returns how many.
std::uint32_t collect_coverage(std::uint32_t request, std::span<FeatureRecord> out);

/// From now on, notes each block that code built with `-fsanitize-coverage=trace-pc` enters.
void start_noting_blocks();

/// Ends that. Writes to `out`, as far as there is room, a line for each module that has such
/// blocks: its path, a tab, and their addresses in it, in hex. Returns the length.
std::size_t write_blocks(std::span<char> out);

}  // namespace outvote::ffi
