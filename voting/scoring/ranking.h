#pragma once

#include <vector>

#include "core/model/finding.h"
#include "core/model/scorecard.h"

namespace outvote {

/// Sorts `standings` best first and gives each its rank. Those whose intervals overlap, directly or
/// through others, are level and share one (1, 1, 3). Those that answered under half of the `cases`
/// come last, with no rank, so that skipping cannot win.
void rank(std::vector<Standing>& standings, std::uint64_t cases, RankBy order);

/// Sorts the firmest first. Among equally firm ones the commonest leads, and next is always the one
/// least like those before it, so that a reader meets many causes early.
void order_findings(std::vector<Finding>& findings);

}  // namespace outvote
