#pragma once

#include "core/triage/healing.h"

namespace outvote {

// A reduction slides when it trades the fault that a case has for one that is easier to reach. Say
// a parser accepts `a=+1;` for its plus sign, and any line without its semicolon. Cutting that to
// `a=1` keeps it accepting, but the rare fault is lost behind the common one. Mostly the reason
// tells them apart. Where it does not, a step must not bring in the trigger of a known core.

struct Shrinking {
  Reduction reduction;
  Symptom symptom;  ///< On the smallest input. Another than the first if a part differed by itself.
  /// A known core whose trigger came in with no change to either answer, so it was there all along.
  CoreRef reached;
  Cores avoided;  ///< Those that it would have come to, had they not been barred.
};

struct ShrinkLimits {
  Cores known;                  ///< It keeps clear of these.
  bool stays_outvoted = false;  ///< The whole panel must blame the member at every step.
  CoreRef keeps_prefix_of;  ///< It keeps that core's trigger, behind the same sign. May be null.
};

/// Reduces `met` for as long as the pair keeps its symptom.
Shrinking shrink(Experiments& experiments, const Example& met, Pair pair,
                 const ShrinkLimits& limits);

}  // namespace outvote
