#pragma once

#include "core/model/finding.h"

namespace outvote {

/// Whether `baseline`, the answer of an earlier build of `member`, is right on a core that the
/// member now gets wrong.
///
/// Wrong is to be blamed, or to stand alone outside a camp that would have won with the baseline.
/// So a build that parts from its only peer has regressed, though the vote is then a dispute. What
/// a ruling has settled, or knows of, has not.
bool has_regressed(const Finding& core, std::size_t member, const Answer& baseline,
                   const Judge& judge);

}  // namespace outvote
