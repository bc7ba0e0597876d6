#pragma once

#include <optional>

#include "core/model/cause.h"
#include "core/triage/experiments.h"

namespace outvote {

/// How often a candidate must be run for a failure at `rate` to show in 49 cases of 50: at least
/// three times, and at most a few hundred.
std::size_t tries_for(double rate);

/// Looks for differing answers of `member` to `subject`: in fresh processes if `afresh`, else again
/// and again in one. If there are any, it reduces the case to where they still differ, and measures
/// the rate.
/// `witness` is a member that answers as this one does when both are fresh, if one is known.
std::optional<Cause> examine_flaky(Experiments& experiments, const Case& subject,
                                   std::size_t member, bool afresh,
                                   std::optional<std::size_t> witness);

}  // namespace outvote
