#pragma once

#include "reports/pages/page_context.h"

namespace outvote {

/// Markdown for the tracker of the finding's implementation. It stands alone: it names no other
/// implementation, and no file of the panel or of this machine. Empty unless somebody is charged.
Bytes issue_text(const Finding& finding, const Publication& publication);

/// Sets `suspects`.
void add_suspects(Fields& fields, const Finding& finding);

}  // namespace outvote
