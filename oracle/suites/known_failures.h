#pragma once

#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"
#include "reports/terminal/vectors.h"

namespace outvote {

/// Marks the results that rulings expect to fail: those that do, and those that now pass though a
/// ruling on that very input expects them not to. `report` is on the vectors of `spec`.
void mark_known_failures(const LivePanel& live, const Spec& spec, TestReport& report);

}  // namespace outvote
