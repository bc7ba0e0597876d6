#pragma once

#include "core/inputs/inputs.h"
#include "core/store/runs.h"
#include "oracle/panel/live_panel.h"

namespace outvote {

/// The last step of triage. Asks each member that can give coverage about its cores in `run`, and
/// stores their locations. A core that has one keeps it until the member's source changes there.
/// It takes a share of `limit`, which is the run's `--time`, or else up to a minute.
void find_suspects(const PanelConfig& panel, const LivePanel& live, const Inputs& inputs,
                   Store& store, RunId run, std::optional<double> limit);

}  // namespace outvote
