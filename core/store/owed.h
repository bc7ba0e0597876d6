#pragma once

#include <vector>

#include "core/model/owed_case.h"
#include "core/store/runs.h"

namespace outvote {

void add_owed(Store& store, RunId run, const OwedCase& owed);
void remove_owed(Store& store, RunId run, std::uint64_t number);
/// Only the latest run can be resumed, so the earlier ones have no use for theirs.
void remove_owed_before(Store& store, RunId run);
/// In the order of their numbers.
std::vector<OwedCase> load_owed(Store& store, RunId run);

}  // namespace outvote
