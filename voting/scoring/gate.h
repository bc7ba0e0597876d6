#pragma once

#include "core/model/gate.h"

namespace outvote {

/// Decides whether a run passes: nothing must fail it, and it must have seen enough to tell.
/// `scorecard` must outlive the result.
GateResult apply_gate(const Gate& gate, const Scorecard& scorecard);

}  // namespace outvote
