#pragma once

#include <span>

#include "core/execution/follow_up.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"
#include "oracle/vectors/vector.h"
#include "reports/terminal/vectors.h"

// Where the commands use the follow-ups that presets offer. For a panel without one, each of these
// does nothing.

namespace outvote {

/// Adds to the vote's differences.
void follow_up(const PanelConfig& panel, const LivePanel& live, Vote& vote);

/// Adds to the differences of each failure. They are measured from the listing that the vector
/// holds, or else from that of an implementation that passed.
void follow_up(const PanelConfig& panel, const LivePanel& live, std::span<const TestVector> vectors,
               TestReport& report);

/// Follows up the findings of a run, and stores the listings.
void store_follow_ups(const Spec& spec, const LivePanel& live, Store& store, RunId run);

/// Adds what is stored to the findings' differences.
void load_follow_ups(Store& store, RunId run, Scorecard& card);

}  // namespace outvote
