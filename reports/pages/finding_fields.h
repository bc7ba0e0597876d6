#pragma once

#include "reports/pages/page_context.h"

namespace outvote {

std::string version_text(const Member& member);

/// The name and version of each of `list` that gave one.
Fields::List version_fields(const MemberList& list, const PageContext& context);

/// What a list shows of one finding.
Fields finding_summary(const Finding& finding, const PageContext& context);

/// All that a page shows of one finding: its summary and the evidence.
Fields finding_fields(const Finding& finding, const PageContext& context);

/// All the ids and inputs that the finding's own page shows, for a search of the list.
std::string search_words(const Finding& finding, const Scorecard& scorecard);

}  // namespace outvote
