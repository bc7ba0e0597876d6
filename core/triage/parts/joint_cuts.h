#pragma once

#include "core/inputs/parts/language.h"

// Cuts that must be made to two parts at once, since neither works alone.

namespace outvote {

/// Each is a case's parts, in full.
using PartLists = std::vector<std::vector<Case>>;

/// A step goes from a query as a level goes from its document: `$.a[0]` on `{"a":[1]}` comes to
/// `$[0]` on `[1]`. The shortest come first.
PartLists joint_cuts(const PartsLanguage& language, const std::vector<Case>& parts);

}  // namespace outvote
