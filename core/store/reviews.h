#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/model/review.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"

namespace outvote {

/// The example must hold an answer for each member of the run.
void add_ruled_input(Store& store, RunId run, const RuledInput& input);
/// Oldest first.
std::vector<RuledInput> load_ruled_inputs(Store& store, RunId run);

/// Notes that the run's reports were written, so that somebody has been told of its findings.
void set_reported(Store& store, RunId run);
bool was_reported(Store& store, RunId run);

/// Whether the run has nothing for the register that the one before it lacks.
void set_repeats(Store& store, RunId run, bool repeats);
bool repeats(Store& store, RunId run);

/// `latest` is the latest run at the time.
void add_replay(Store& store, RunId latest, const std::string& finding, const Replay& replay);

/// The replays of the panel's own builds that followed `run`, oldest first, each with its finding.
std::vector<std::pair<std::string, Replay>> load_own_replays(Store& store, RunId run);

void save_vector_scores(Store& store, RunId run, const VectorScores& scores);
VectorScores load_vector_scores(Store& store, RunId run);

/// A choice that holds for every later report from this store.
void save_setting(Store& store, std::string_view name, bool value);
std::optional<bool> load_setting(Store& store, std::string_view name);

}  // namespace outvote
