#pragma once

#include "core/triage/healing.h"

namespace outvote {

struct ShrinkLimits {
  /// If there are any, the case keeps its near misses (near_misses.h), and gains no trigger of
  /// these that it lacked. That is for where the reason cannot tell two faults apart.
  Cores known;
  bool stays_outvoted = false;  ///< The whole panel must blame the member at every step.
  std::function<bool(const InputTree&)> keeps;  ///< Whatever else must hold. May be empty.
};

struct Shrinking {
  Reduction reduction;
  std::optional<Case> barred;  ///< The last step that it did not take for fear of another fault.
  bool kept_reason = false;    ///< Some such step would only have changed the reason.
};

/// Reduces `met` for as long as the pair keeps its symptom. A part of a typed case that differs by
/// itself takes the place of the whole, with whatever symptom it has.
Shrinking shrink(Experiments& experiments, const Example& met, Pair pair,
                 const ShrinkLimits& limits);

/// A recorded sequence as just two steps: one that sets the witness's state, and the one on which
/// the pair differs. If they differ otherwise on that, or it is no such sequence, `met`'s own case.
Case start_late(Experiments& experiments, const Example& met, Pair pair);

}  // namespace outvote
