#pragma once

#include <set>

#include "core/inputs/parts/language.h"
#include "core/triage/structure.h"

namespace outvote {

/// For a case that `language` has split into `parts`. Each is a structure of its own kind.
std::unique_ptr<Structure> make_parts_structure(const Case& subject, std::vector<Case> parts,
                                                const PartsLanguage& language,
                                                const TriageSettings& settings);

/// For a reduced part that is JSON: finds by experiment which of its keys and values the fault
/// needs. `free_words` are shared with another part, and could be any others.
Generalisation generalise_json(Probe& probe, const Case& core, const std::set<Bytes>& free_words);

}  // namespace outvote
