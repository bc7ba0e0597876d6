#pragma once

#include "reports/pages/page_context.h"

namespace outvote {

/// Sets `standings` and `notes`. A team's page gets only the rows of its own members.
void add_standings(Fields& page, const PageContext& context);

}  // namespace outvote
