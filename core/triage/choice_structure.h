#pragma once

#include "core/triage/structure.h"

namespace outvote {

/// For a case that `generator` made, and that may be changed only through its choices.
std::unique_ptr<Structure> make_choice_structure(const Case& subject, Generator& generator);

}  // namespace outvote
