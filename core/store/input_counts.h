#pragma once

#include <vector>

#include "core/model/scorecard.h"
#include "core/store/runs.h"

namespace outvote {

// Defined in runs.cpp.

/// Adds `cases` to the rule's count. A sample can miss a rule, so `used` is kept beside it.
void add_rule_use(Store& store, RunId run, std::string_view rule, std::uint64_t cases, bool used);
/// By name. A count is 0 only if no case used the rule.
std::vector<RuleUse> load_rule_use(Store& store, RunId run);

/// Adds to that member's counts.
void add_repairs(Store& store, RunId run, const RepairRate& rate);
std::vector<RepairRate> load_repairs(Store& store, RunId run);

}  // namespace outvote
