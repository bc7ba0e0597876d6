#pragma once

#include <span>

#include "core/store/runs.h"
#include "core/triage/settings.h"
#include "oracle/baseline/build.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

struct HiddenSearch {
  const LivePanel& live;
  const Rulebook& rulebook;
  const Generators& generators;
  const TriageSettings& settings;
  BaselineBuild& build;
  std::size_t member;  ///< Whose earlier build it is.
};

/// Triage knows nothing of the baseline, so it may trace a step back to an old fault that looks the
/// same, or not get to it. This looks for such a one among `cases`, reduces it so that the baseline
/// stays right, confirms it and stores it as a cause of `run`.
void store_hidden_regressions(const HiddenSearch& search, std::span<const Case> cases, Store& store,
                              RunId run);

}  // namespace outvote
