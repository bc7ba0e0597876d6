#pragma once

#include "core/model/syntax.h"
#include "core/triage/structure.h"

namespace outvote {

/// `tree` is what `syntax` makes of the subject's text.
std::unique_ptr<Structure> make_tree_structure(const Case& subject, const Syntax& syntax,
                                               Tree tree);

}  // namespace outvote
