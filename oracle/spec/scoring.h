#pragma once

#include "core/model/review.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/spec/spec.h"

// A stored run holds facts alone. These score it by what the panel says today about teams,
// families, the vote and the spec. They know nothing of other runs.
namespace outvote {

/// With the teams, families and votes that its members have in the panel today.
RunInfo as_of_today(RunInfo run, const PanelConfig& panel);

Scorecard score_run(Store& store, RunId run, const Spec& spec, RankBy order = RankBy::outliers);

/// Only its confirmed findings and its classes, with no counts. That is much quicker.
Scorecard sketch_run(Store& store, RunId run, const Spec& spec);

/// The inputs that it asked apart from its campaign, with the parts that the panel has today.
std::vector<RuledInput> load_asked_inputs(Store& store, RunId run, const Spec& spec);

}  // namespace outvote
