#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "voting/policy.h"

namespace outvote {

// Amounts as people write them, in a file or on the command line. Each function throws an Error
// that quotes the text and shows the right form.

/// Such as "500ms", "1.5s" or "1h30m". More than zero, and at most a year.
std::chrono::nanoseconds parse_duration(std::string_view text);

/// Such as "4096", "64kB" or "16MiB". At least one byte.
std::size_t parse_size(std::string_view text);

/// Such as "2/3", "0.75" or "75%", in lowest terms.
Fraction parse_fraction(std::string_view text);

}  // namespace outvote
