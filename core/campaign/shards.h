#pragma once

#include <string>
#include <vector>

#include "core/store/parts.h"

namespace outvote {

/// Why two runs are not shards of one campaign; empty if they are.
std::string campaign_mismatch(const RunInfo& a, const RunInfo& b);

/// Adds `part` to `parts`, which stay in the order of their shards. Of two copies of one shard,
/// the one that got further is kept.
void keep_furthest(std::vector<Part>& parts, Part part);

/// Whether `parts` hold each of `earlier`, as it was or resumed since.
bool supersede(const std::vector<Part>& parts, const std::vector<Part>& earlier);

/// The run that the parts add up to. There must be at least one; they must be of one campaign,
/// and as `keep_furthest` leaves them.
Part join_parts(const std::vector<Part>& parts);

/// Adds to `whole` what the triage of an earlier merge found. `merged` is that run, and `parts` are
/// its shards, which those of `whole` must supersede.
void keep_work_of(const Part& merged, const std::vector<Part>& parts, Part& whole);

}  // namespace outvote
