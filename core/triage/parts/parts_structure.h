#pragma once

#include "core/inputs/parts/language.h"
#include "core/triage/structure.h"

namespace outvote {

/// For a case that `language` has split into `parts`. Each is a structure of its own kind.
std::unique_ptr<Structure> make_parts_structure(const Case& subject, std::vector<Case> parts,
                                                const PartsLanguage& language,
                                                const TriageSettings& settings);

}  // namespace outvote
