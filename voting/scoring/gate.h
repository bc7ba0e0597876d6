#pragma once

#include "core/model/gate.h"

namespace outvote {

/// Decides whether a run passes. `scorecard` must outlive the result.
GateResult apply_gate(const Gate& gate, const Scorecard& scorecard);

}  // namespace outvote
