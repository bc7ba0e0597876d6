#pragma once

#include <optional>

#include "core/store/runs.h"
#include "core/triage/settings.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// The step before a campaign: asks the cores of the earlier runs' findings again, the open ones
/// first, and then traces the inputs of the rulings on findings. What is still there becomes a
/// core of `run`, under the id that it had. It may be repeated.
void recheck_findings(const LivePanel& live, const Spec& spec, const Generators& generators,
                      const TriageSettings& settings, Store& store, RunId run,
                      std::optional<double> seconds);

}  // namespace outvote
