#pragma once

#include <memory>

#include "core/model/progress.h"

namespace outvote {

/// Shows a campaign on `descriptor`, which must stay open for as long as the result lives: one
/// live line on a terminal, elsewhere a plain line every few seconds. Notices get lines of their
/// own. A failure to write is ignored, since it is no reason to end a campaign.
std::unique_ptr<Progress> make_progress(int descriptor);

}  // namespace outvote
