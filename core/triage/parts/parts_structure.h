#pragma once

// core/triage/parts takes apart a case that has several named parts.
//
// Say a JSONPath library is wrong on the query `$.a[0]` with the document `{"a":[false],"b":2}`:
// 1. parts_structure.cpp reduces one part at a time, each by the Structure that suits it, while the
//    others stay as they are. That drops `"b":2`.
// 2. joint_edits.h makes the changes that work only in two parts at once, such as going to `$[0]`
//    on `[false]`, or renaming a key in both.
// 3. Each part that the fault needs gets a pattern of its own. For JSON data, json_trigger.cpp
//    finds which keys and values matter. Together they are a PartsPattern.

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
