#pragma once

#include <vector>

#include "core/model/record.h"
#include "core/model/run_info.h"
#include "core/model/scorecard.h"
#include "core/store/store.h"

namespace outvote {

using RunId = std::int64_t;

/// Adds a run that has done no case yet.
RunId add_run(Store& store, const RunInfo& run);

/// Oldest first.
std::vector<RunId> load_run_ids(Store& store);
RunInfo load_run(Store& store, RunId run);
/// Where the run's panel file was, as an absolute path.
std::filesystem::path load_panel_path(Store& store, RunId run);

void save_budget(Store& store, RunId run, const Budget& budget);
Budget load_budget(Store& store, RunId run);

void save_position(Store& store, RunId run, std::uint64_t cases, double seconds, bool finished);

/// A sentence that the run has already is not added again.
void add_notice(Store& store, RunId run, std::string_view sentence);
void remove_notice(Store& store, RunId run, std::string_view sentence);
std::vector<std::string> load_notices(Store& store, RunId run);

/// Adds to the count of that signature.
void add_tally(Store& store, RunId run, const Tally& tally);
/// Takes from it. It must have that many.
void lower_tally(Store& store, RunId run, const Tally& tally);
std::vector<Tally> load_tallies(Store& store, RunId run);

/// Adds to what the run has spent already.
void add_effort(Store& store, RunId run, const Effort& more);
Effort load_effort(Store& store, RunId run);

/// Adds `cases` to the rule's count. A sample can miss a rule, so `used` is kept beside it.
void add_rule_use(Store& store, RunId run, std::string_view rule, std::uint64_t cases, bool used);
/// By name. A count is 0 only if no case used the rule.
std::vector<RuleUse> load_rule_use(Store& store, RunId run);

/// Adds to that member's counts.
void add_repairs(Store& store, RunId run, const RepairRate& rate);
std::vector<RepairRate> load_repairs(Store& store, RunId run);

}  // namespace outvote
