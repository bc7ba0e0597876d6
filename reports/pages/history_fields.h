#pragma once

#include "reports/pages/page_context.h"

// What pages say about the register.
namespace outvote {

/// The runs, and what each found, fixed and brought back.
Fields history_page(const Publication& publication);

/// For a team's page: sets `fixes`, and `unchecked` for its open findings that the run lacks.
void add_team_history(Fields& page, const PageContext& context, const std::string& team);

}  // namespace outvote
