#pragma once

#include "core/model/scorecard.h"
#include "core/store/runs.h"

namespace outvote {

// Defined in runs.cpp.

/// Adds to what the run has spent already.
void add_effort(Store& store, RunId run, const Effort& more);
Effort load_effort(Store& store, RunId run);

}  // namespace outvote
