#pragma once

#include "core/model/syntax.h"
#include "core/triage/structure.h"

namespace outvote {

/// Finds by experiment which nodes of `core` its fault needs, and which literals under them.
Generalisation generalise_tree(Probe& probe, const Syntax& syntax, const Tree& core);

}  // namespace outvote
