#pragma once

#include <vector>

#include "core/store/runs.h"
#include "oracle/live_panel.h"
#include "voting/rulings.h"

namespace outvote {

/// Puts the input of each ruling to the panel, in order. One on which somebody is wrong is run
/// again in fresh processes, as any divergence is before blame. Returns none if interrupted, and
/// leaves out those that `seconds` were not enough for.
std::vector<RuledInput> ask_ruled_inputs(const LivePanel& live,
                                         const std::vector<FiledRuling>& rulings,
                                         std::optional<double> seconds = {});

/// The step before a campaign: asks the ruled inputs and stores their answers with `run`. Those
/// that the run has already are not asked again.
void run_ruled_inputs(const LivePanel& live, const std::vector<FiledRuling>& rulings, Store& store,
                      RunId run, std::optional<double> seconds);

}  // namespace outvote
