#pragma once

#include <optional>

#include "core/store/runs.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// A step before the campaign: runs the panel's vectors, and stores how many each member passes.
/// One that somebody fails is confirmed and stored too, so that it becomes a finding.
void run_vectors(const LivePanel& live, const Spec& spec, Store& store, RunId run,
                 std::optional<double> seconds);

}  // namespace outvote
