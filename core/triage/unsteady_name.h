#pragma once

#include "core/model/cause.h"
#include "core/triage/experiments.h"

namespace outvote {

/// Completes a flaky or stateful cause with its description, its trigger and its id. Redrawing its
/// parts would prove little, so the trigger is no more than reduction showed.
Cause name_unsteady(Experiments& experiments, Cause cause, const Reduction& reduction);

}  // namespace outvote
