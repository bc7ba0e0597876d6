#pragma once

#include "reports/pages/page_context.h"

namespace outvote {

// A notice about one implementation starts with its name.

/// Whether the implementation that it is about is of that team. Nothing if it is about the run.
std::optional<bool> is_about_team(std::string_view notice, const RunInfo& run,
                                  const std::string& team);

/// The input whose start it quotes, if the run has kept that. May be null.
const Bytes* input_of_notice(std::string_view notice, const Scorecard& scorecard);

/// On a team's page, without those about others.
Fields::List notice_fields(const PageContext& context);

}  // namespace outvote
