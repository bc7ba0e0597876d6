#pragma once

#include "core/triage/catalog.h"
#include "core/triage/experiments.h"
#include "core/triage/queued_case.h"

namespace outvote {

/// What came of examining one divergent case.
struct Examination {
  Explanation explanation;
  Cores cores;               ///< Those of its charges.
  std::vector<Example> met;  ///< Other divergent inputs that came up.
  bool reduced = false;      ///< It took more than healing known triggers.
  /// If time ran out and it should be examined again: the smallest form that it was cut to.
  std::optional<Case> postponed;
  /// If it ended because a member could not be started or reached.
  std::optional<MemberAway> away;
};

/// Explains a divergent case pair by pair. One dissenter is held against one of the largest camp
/// until the cores behind their difference are known. Whoever those speak against is charged and
/// leaves the vote, and so on until the rest agree. Throws TriageStopped, or an Error if the
/// validity check fails to give a verdict.
Examination examine(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                    bool thorough = false);

/// Runs the cases before the death again, and examines the one that it then dies on.
Examination examine(Experiments& experiments, Catalog& catalog, const Death& death);

}  // namespace outvote
