#pragma once

#include <span>

#include "core/store/runs.h"
#include "oracle/baseline/build.h"

namespace outvote {

/// Makes the confirmed ones among `changes` few and short, for the report. One that is on none of
/// `cores` is reduced for as long as the baseline does better, and is stored as a core of `run` if
/// the panel diverges on it. The others, which are most likely the same faults again, stay as
/// unconfirmed. If any was confirmed, one still is.
void shorten_regressions(const Spec& spec, BaselineBuild& build, const Generators& generators,
                         std::span<const CoreRecord> cores, std::vector<BuildChange>& changes,
                         Store& store, RunId run);

}  // namespace outvote
