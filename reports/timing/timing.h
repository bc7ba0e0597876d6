#pragma once

#include <string>

#include "core/timing/timing.h"
#include "reports/terminal/terminal.h"

namespace outvote {

/// "1.25 ms": three significant digits.
std::string time_text(double seconds);

/// The members in the order in which an input's rows are shown: fastest first.
std::vector<std::size_t> fastest_first(const InputTimings& input);

/// One input's table, for a terminal.
std::string render_timings(const InputTimings& input, std::span<const Member> members,
                           TerminalStyle style);

/// The ranking over all inputs, if there are several, and what the columns mean.
std::string render_timing_summary(const Benchmark& benchmark, TerminalStyle style);

std::string render_timing_json(const Benchmark& benchmark);

/// An SVG document with a bar per implementation, input and verb.
std::string render_timing_chart(const Benchmark& benchmark);

}  // namespace outvote
