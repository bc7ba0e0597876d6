#pragma once

#include <set>
#include <vector>

#include "core/store/runs.h"

namespace outvote {

/// The run must not have a core with that id yet.
void add_core(Store& store, RunId run, const CoreRecord& record);
void set_location(Store& store, RunId run, const std::string& core, const Location& location);
/// In the order in which they were added.
std::vector<CoreRecord> load_cores(Store& store, RunId run);

/// Notes that the cores that the run has now were known before its first case.
void mark_inherited_cores(Store& store, RunId run);
std::vector<CoreRecord> load_inherited_cores(Store& store, RunId run);

void add_alias(Store& store, RunId run, const Alias& alias);
std::set<Alias> load_aliases(Store& store, RunId run);

/// Adds to the counts.
void add_refusals(Store& store, RunId run, const Refusals& more);
Refusals load_refusals(Store& store, RunId run);

}  // namespace outvote
