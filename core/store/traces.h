#pragma once

#include <map>

#include "core/model/pending_case.h"
#include "core/store/runs.h"

// How far triage has got with the divergent cases of a run.

namespace outvote {

/// Adds to the counts of that stratum and explanation.
void add_trace(Store& store, RunId run, const Trace& trace);
std::vector<Trace> load_traces(Store& store, RunId run);

void add_waiting(Store& store, RunId run, const Stratum& stratum, std::int64_t change);
std::map<Stratum, std::uint64_t> load_waiting(Store& store, RunId run);

/// Returns its row.
std::int64_t add_pending(Store& store, RunId run, const PendingCase& pending);
void remove_pending(Store& store, std::int64_t row);
/// By row.
std::map<std::int64_t, PendingCase> load_pending(Store& store, RunId run);

}  // namespace outvote
