#pragma once

#include <functional>
#include <vector>

#include "core/model/judge.h"
#include "core/model/record.h"
#include "core/model/scorecard.h"

namespace outvote {

struct ScoreOptions {
  RankBy order = RankBy::outliers;
  /// Sees the findings before anything is counted, and may be empty. It may change their votes,
  /// rulings and novelty, and add findings; each added one counts for its own `cases`.
  std::function<void(std::vector<Finding>&)> review;
};

/// The finding that `core_record` makes under `judge`, with no cases counted yet.
Finding make_finding(const CoreRecord& core_record, const Judge& judge);

/// Scores a run under `judge`, which need not have the voting policy that the run had.
///
/// A member is charged with the cases that were traced to findings that blame it, after the review.
/// The ranking goes by the share of the unsteered cases that is charged.
/// The verdicts and outliers are the votes as they were cast, less the cases that triage dismissed.
Scorecard make_scorecard(const RunRecord& record, const Judge& judge,
                         const ScoreOptions& options = {});

inline Scorecard make_scorecard(const RunRecord& record, const Judge& judge, RankBy order) {
  return make_scorecard(record, judge, ScoreOptions{.order = order});
}

}  // namespace outvote
