#pragma once

#include <string>

#include "reports/pages/page_context.h"

namespace outvote {

// What each page says, in no format yet.

/// What every page says about the run, and its links to the others.
Fields run_fields(const PageContext& context);

Fields ranking_page(const Publication& publication);
/// The page lasts only as long as the call of `use`.
void with_team_page(const Publication& publication, const std::string& team,
                    const std::function<void(const Fields&)>& use);
Fields spec_questions_page(const Publication& publication);
Fields finding_list_page(const Publication& publication);
Fields finding_page(const Publication& publication, const Finding& finding);

}  // namespace outvote
