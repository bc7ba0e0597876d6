#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/store/runs.h"

namespace outvote {

/// The run must not have a core with that id yet.
void add_core(Store& store, RunId run, const CoreRecord& record);
/// In the order in which they were added.
std::vector<CoreRecord> load_cores(Store& store, RunId run);

/// Notes that the cores that the run has now were known before its first case.
void mark_inherited_cores(Store& store, RunId run);
std::vector<CoreRecord> load_inherited_cores(Store& store, RunId run);

/// The smallest inputs of the cores that have no trigger, by id, of all runs of the same panel up
/// to `run`.
std::map<std::string, Case> load_untriggered_inputs(Store& store, RunId run);

void add_former_id(Store& store, RunId run, const std::string& record, const std::string& former);
std::multimap<std::string, std::string> load_former_ids(Store& store, RunId run);

/// Notes that `finding` had this core, or its input, before the run, so that it keeps its id.
void add_filing(Store& store, RunId run, const std::string& record, const std::string& finding);
std::multimap<std::string, std::string> load_filings(Store& store, RunId run);

// What only runs of store format 1 have.

/// Adds every count to those that the signature has.
void add_attribution(Store& store, RunId run, const Signature& signature, const Attribution& more);
std::map<Signature, Attribution> load_attributions(Store& store, RunId run);
std::set<std::string> load_listed(Store& store, RunId run);

}  // namespace outvote
