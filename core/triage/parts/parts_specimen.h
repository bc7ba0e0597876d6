#pragma once

#include "core/inputs/parts/language.h"
#include "core/triage/specimen.h"

namespace outvote {

/// For a case that `language` has split into `parts`. Each is a specimen of its own kind.
std::unique_ptr<Specimen> make_parts_specimen(const Case& subject, std::vector<Case> parts,
                                              const PartsLanguage& language,
                                              const TriageSettings& settings);

}  // namespace outvote
