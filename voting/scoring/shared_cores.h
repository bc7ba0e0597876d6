#pragma once

#include "core/model/judge.h"
#include "core/model/record.h"

namespace outvote {

/// Brings the cores of store formats 1 to 4 into today's form. The store cannot, since their ids
/// were never stored, and depend on how the panel compares answers.
///
/// Each gets the id that its finding had as an alias, and as its place, so that the same cores are
/// grouped under the same id. One on which a single member dissents gets that member as its owner.
void adopt_shared_cores(RunRecord& record, const Judge& judge);

}  // namespace outvote
