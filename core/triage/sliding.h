#pragma once

#include "core/triage/healing.h"

// A reduction slides when it trades the fault that a case has for another that is easier to reach.
// A common fault would then hide every rare one of the same member.

namespace outvote {

/// Whether a case, as `structure`, is seen to hold the core's trigger: it matches, and if the core
/// has a repair, that cures it.
bool shows_trigger(Experiments& experiments, const Split& split, const Structure& structure,
                   const CoreRef& core);

/// Keeps the probe's reductions of `split` out of those of the `known` triggers that it does not
/// show. `split` must outlive the probe.
void guard_against_sliding(Probe& probe, const Split& split, const Cores& known);

}  // namespace outvote
