#pragma once

#include "core/model/syntax.h"
#include "core/triage/specimen.h"

namespace outvote {

/// `tree` is what `syntax` makes of the subject's text.
std::unique_ptr<Specimen> make_tree_specimen(const Case& subject, const Syntax& syntax, Tree tree);

}  // namespace outvote
