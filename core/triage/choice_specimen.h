#pragma once

#include "core/triage/specimen.h"

namespace outvote {

/// For a case that `generator` made, and that may be changed only through its choices.
std::unique_ptr<Specimen> make_choice_specimen(const Case& subject, Generator& generator);

}  // namespace outvote
