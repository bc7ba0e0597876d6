#pragma once

#include "core/triage/structure.h"

namespace outvote {

/// Finds by experiment which bytes of `core` may vary, where more may be added, and which single
/// changes cure it.
Generalisation generalise_text(Probe& probe, const Case& core);

}  // namespace outvote
