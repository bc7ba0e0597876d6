#pragma once

#include "core/model/recorded_steps.h"
#include "transports/presets/jam/messages.h"

// The state behind a root. When two targets give different roots for block 40 of a trace, triage
// asks one for the state of that block's parent, and sets it on both. The block alone then shows
// the fault, and the reports name the keys in which the two states differ after it.

namespace outvote::jam {

/// Each key is named by its component too: "timeslot, state key 0x0b00...".
Listing list_state(const State& state);

extern const RecordedSteps recorded_steps;

}  // namespace outvote::jam
