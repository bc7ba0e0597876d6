#pragma once

#include "core/model/scorecard.h"
#include "core/model/waiting_cases.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

/// What a run has stored of the cases that no finding may show.
struct LooseEnds {
  std::vector<Lapse> lapses;
  std::vector<PendingCase> pending;
  std::vector<OwedCase> owed;  ///< Those that the followers must have.
};

/// Adds them to the lapses of `card`, whose findings must be final. Drops those that a ruling
/// excuses, and marks those that are listed.
void add_lapses(LooseEnds ends, const Rulebook& rulebook, Scorecard& card);

}  // namespace outvote
