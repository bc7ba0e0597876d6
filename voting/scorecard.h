#pragma once

#include <functional>
#include <vector>

#include "core/model/judge.h"
#include "core/model/record.h"
#include "core/model/scorecard.h"
#include "voting/rulings/ruling.h"

namespace outvote {

struct ScoreOptions {
  RankBy order = RankBy::outliers;
  /// Sees the findings before they are dealt to implementations and counted, and may be empty. It
  /// may change their votes and rulings, and add findings.
  std::function<void(std::vector<Finding>&)> review;
  std::span<const FiledRuling> rulings;  ///< Those of kind `same` join findings.
};

/// Scores a run under `judge`, which need not have the voting policy that the run had.
///
/// A member is charged with the cases in which it is outvoted, less those that a ruling excuses and
/// those that triage showed to be coincidences. The ranking goes by the share of the unsteered
/// cases that is charged. The verdicts and outliers are the votes as they were cast, less the cases
/// that triage dismissed.
Scorecard make_scorecard(RunRecord record, const Judge& judge, const ScoreOptions& options = {});

}  // namespace outvote
