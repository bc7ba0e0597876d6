#pragma once

#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/panel/panel.h"

namespace outvote {

/// Scores `record`, which is that of `run`, under the panel's rulings as they are today, and sets
/// each finding's novelty, the stale rulings and the kinships.
Scorecard review_run(Store& store, RunId run, const RunRecord& record, const Judge& judge,
                     const Panel& panel, RankBy order);

/// Scores a stored run by what `panel` says today about teams, families and the vote.
Scorecard score_run(Store& store, RunId run, const Panel& panel, RankBy order);

/// Sets `card.previous`, and notes in the store what this run found, for later runs to compare.
void link_to_history(Store& store, RunId run, const Panel& panel, Scorecard& card);

}  // namespace outvote
