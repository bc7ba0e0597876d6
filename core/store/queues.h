#pragma once

#include <map>
#include <vector>

#include "core/model/waiting_cases.h"
#include "core/store/runs.h"

namespace outvote {

// How far triage has got with the divergent cases of a run.

/// Adds to the counts of that symptom and signature.
void add_symptom(Store& store, RunId run, const SymptomTally& counted);
std::vector<SymptomTally> load_symptoms(Store& store, RunId run);

/// Adds to the counts of that symptom and explanation. Unsigned sums wrap, so it can lower them.
void add_trace(Store& store, RunId run, const Trace& trace);
std::vector<Trace> load_traces(Store& store, RunId run);

/// Returns its row.
std::int64_t add_pending(Store& store, RunId run, const PendingCase& pending);
void remove_pending(Store& store, std::int64_t row);
/// By row.
std::map<std::int64_t, PendingCase> load_pending(Store& store, RunId run);

// The cases that wait for the followers.

void add_owed(Store& store, RunId run, const OwedCase& owed);
void remove_owed(Store& store, RunId run, std::uint64_t number);
/// Only the latest run can be resumed, so the earlier ones have no use for theirs.
void remove_owed_before(Store& store, RunId run);
/// Those whose reason is at least so pressing, in the order of their numbers.
std::vector<OwedCase> load_owed(Store& store, RunId run,
                                OwedCase::Reason least = OwedCase::Reason::none);

}  // namespace outvote
