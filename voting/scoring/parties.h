#pragma once

#include "core/model/finding.h"
#include "core/model/record.h"

namespace outvote {

/// Makes each finding one implementation's, or a question, or settled, and gives it its reason.
///
/// Say a core was found as a's fault, since b, c and d outvote it, and a ruling then says that a is
/// right. Each of the three gets a finding, whose id is a hash of the old id and its name. Where
/// that gives a member several with one input, or whose heads have one telling reason, they are
/// joined. So is the input of a ruling or a test vector with the finding that it was traced to.
std::vector<Finding> deal_to_parties(std::vector<Finding> findings, const RunRecord& record,
                                     const Judge& judge);

}  // namespace outvote
