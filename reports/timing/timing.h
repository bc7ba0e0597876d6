#pragma once

// reports/timing shows the results of `outvote bench`, which core/timing has measured.
//
// Say three implementations were timed on one input, and one of them gave a wrong answer. The
// input's table has the other two, fastest first, each with its median, such as "1.25 ms". The
// third is listed as disqualified, with the reason. With several inputs, a ranking over all of them
// follows.
// - timing.cpp writes the tables for a terminal, and the same figures as JSON.
// - timing_chart.cpp draws them as bars, with the template timing.svg.mustache.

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
