#pragma once

#include "core/model/gate.h"
#include "reports/pages/page_context.h"

namespace outvote {

// What the reports for CI say, in no format yet.

/// A suite per implementation, with a test per finding, and one suite for what blames nobody.
Fields junit_page(const Publication& publication);

/// Short enough for a job's page, whatever the size of the run.
Fields summary_page(const Publication& publication, const GateResult& gate);

Fields badge_page(const Publication& publication, const Standing& standing);

}  // namespace outvote
