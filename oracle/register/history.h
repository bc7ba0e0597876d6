#pragma once

#include "core/model/register.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/spec/spec.h"

// The register is never stored. It is worked out from the facts of all runs of one panel, so a
// ruling that is made today holds for the whole history. Most runs of a long programme have the
// same facts as the one before, and those need not be scored.
//
// Findings across runs. If run 1 found that cjson accepts `[1,]`, run 2 starts by asking that core
// again (recheck.h) and stores the answers. `score_with_history` then scores both runs, sees that
// cjson now refuses it, and so lists the finding as fixed in run 2.

namespace outvote {

/// For just before a new run is added, when nothing more can be added to the latest. Notes whether
/// that one only repeated the run before it.
void close_latest_run(Store& store);

/// As it stood when `run` began.
Register load_register_before(Store& store, RunId run, const Spec& spec);

/// Scores `run` and sets it against the earlier runs: the novelty of its findings, the register,
/// the previous ranking, and what is new under each ruling on a class.
Scorecard score_with_history(Store& store, RunId run, const Spec& spec, RankBy order);

}  // namespace outvote
