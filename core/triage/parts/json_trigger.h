#pragma once

#include <set>

#include "core/triage/structure.h"

namespace outvote {

/// For a reduced part that is JSON: finds by experiment which of its keys and values the fault
/// needs. `free_words` are shared with another part, and could be any others.
Generalisation generalise_json(Probe& probe, const Case& core, const std::set<Bytes>& free_words);

}  // namespace outvote
