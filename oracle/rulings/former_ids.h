#pragma once

#include "core/model/generator.h"
#include "core/store/runs.h"
#include "core/triage/settings.h"
#include "oracle/panel/live_panel.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

/// The step after a campaign: links its cores to the ids under which rulings, and runs of store
/// format 1, know them.
void store_former_ids(const LivePanel& live, const Generators& generators,
                      const TriageSettings& settings, const std::vector<FiledRuling>& rulings,
                      Store& store, RunId run);

}  // namespace outvote
