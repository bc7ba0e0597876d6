#pragma once

#include <vector>

#include "core/model/evidence.h"
#include "core/store/runs.h"

namespace outvote {

/// Of each kind and member it keeps the first few lapses. The last of those stands for the rest.
void add_evidence(Store& store, RunId run, const Evidence& evidence);

std::vector<Lapse> load_lapses(Store& store, RunId run);
/// Takes back those on the cases whose numbers are below `end`.
void remove_counted_lapses(Store& store, RunId run, std::uint64_t end);

std::vector<BuildChange> load_changes(Store& store, RunId run);
void remove_changes(Store& store, RunId run, std::size_t member);

/// In the place of the member's earlier one.
void save_baseline(Store& store, RunId run, const Baseline& baseline);
void add_compared(Store& store, RunId run, std::size_t member, std::uint64_t cases);
std::vector<Baseline> load_baselines(Store& store, RunId run);
void remove_baseline_lapses(Store& store, RunId run, std::size_t member);

/// A case that the run has already is not added again.
void add_contested(Store& store, RunId run, const ContestedCase& contested);
std::vector<ContestedCase> load_contested(Store& store, RunId run);
/// They take much room, and a baseline is seldom given for any but the latest run.
void remove_contested_before(Store& store, RunId run);

}  // namespace outvote
