#pragma once

#include "core/triage/probe.h"

// A reduced text may still be padded: with what a bar kept it from losing, or with a string where a
// digit would do. These bring the texts of one cause to one form.

namespace outvote {

/// With plain repeats and long numbers, and as little as can be around the bytes that repair it.
Case in_plain_context(Probe& probe, const Case& core);

/// With the simplest bytes, and cut further if a like repair then still works. A byte moves only
/// within a class that works as a whole. A text that has no repair is cut freely.
Reduction in_normal_form(Probe& probe, const Case& text);

}  // namespace outvote
