#pragma once

#include <vector>

#include "core/model/scorecard.h"

namespace outvote {

/// Sorts `standings` best first and gives each its rank. Those whose intervals overlap, directly or
/// through others, are level and share one (1, 1, 3). Those that answered under half of the `cases`
/// come last, with no rank, so that skipping cannot win.
void rank(std::vector<Standing>& standings, std::uint64_t cases, RankBy order);

}  // namespace outvote
