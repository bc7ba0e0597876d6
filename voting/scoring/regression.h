#pragma once

#include "core/model/finding.h"

namespace outvote {

/// Whether `baseline`, the answer of an earlier build of `member`, is right on a core that the
/// member now gets wrong.
///
/// Wrong is to be blamed, or to be all that keeps the panel from agreeing. So a build that parts
/// from its only peer has regressed, though the vote is then a dispute, while one that changes
/// sides in a question may have become right. What a ruling has settled, or knows of, is no
/// regression.
bool has_regressed(const Finding& core, std::size_t member, const Answer& baseline,
                   const Judge& judge);

}  // namespace outvote
