#pragma once

#include "voting/rulings/ruling.h"
#include "voting/scoring/shares.h"

namespace outvote {

/// The finding that `core_record` makes under `judge`, with no cases counted yet.
Finding make_finding(const CoreRecord& core_record, const Judge& judge);

/// A finding for each group of the run's cores on which the vote is open, before any ruling but
/// those of kind `same`. The stand-ins make one unconfirmed finding for each member and each pair
/// of statuses.
std::vector<Finding> list_findings(const RunRecord& record, const Division& division,
                                   const Judge& judge, std::span<const FiledRuling> rulings);

}  // namespace outvote
