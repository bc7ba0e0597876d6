#pragma once

#include "core/inputs/config.h"
#include "core/model/case.h"
#include "core/model/case_parts.h"
#include "core/model/core_record.h"

// Holding cases to what a panel's `[inputs]` says of them: their parts, and what is `valid`.

namespace outvote {

/// `given` in the panel's order, with its defaults. Throws an Error that gives the cause alone if a
/// part is unknown or missing, or is not the JSON that it must be.
Case case_from_parts(const CaseParts& given, const std::vector<PartConfig>& parts);

/// For a case that a person saved. If the panel has parts it is read as text, however it was saved,
/// and must have them; the Error starts with `origin`. A sequence stays as it is.
Case with_parts_of(const std::vector<PartConfig>& parts, Case subject, std::string_view origin);

/// Gives a stored input the default of each part that the panel has gained since. Returns whether
/// it lacked any. One that cannot be completed so stays as it is.
bool add_default_parts(Case& subject, const std::vector<PartConfig>& parts);
bool add_default_parts(CoreRecord& core, const std::vector<PartConfig>& parts);

bool has_form(const Case& subject, const InputsConfig& inputs);

/// Throws an Error that gives the cause alone unless there is such a part.
const PartConfig& part_named(std::string_view name, const std::vector<PartConfig>& parts);

}  // namespace outvote
