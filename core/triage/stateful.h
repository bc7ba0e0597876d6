#pragma once

#include <optional>

#include "core/model/cause.h"
#include "core/triage/experiments.h"

namespace outvote {

/// Checks whether `member` parts from `witness` on `subject` every time that `prelude` has run
/// before it, though not otherwise. If so, it finds the shortest such sequence.
std::optional<Cause> examine_stateful(Experiments& experiments, std::vector<Case> prelude,
                                      const Case& subject, std::size_t member, std::size_t witness);

}  // namespace outvote
