#pragma once

#include <span>

#include "core/model/finding.h"
#include "reports/text/phrase.h"

// What every format says about the experiments behind a finding. Each gives nothing if the finding
// has nothing of the kind. `width` is about how many columns one input or answer may take.

namespace outvote {

/// Its trigger in printable lines, if that says more than its input does.
std::string trigger_text(const Finding& finding);

/// "All agree on `1`: they return `1`."
Phrase near_miss_note(const Finding& finding, std::size_t width);

/// Who casts no vote on its input, and why.
Phrase set_aside_note(const Finding& finding, std::span<const Member> members);

/// The answers to a variant in brief: "a refused it; b and c returned `1`".
Phrase variant_answers(const Finding& variant, std::span<const Member> members, std::size_t width);

}  // namespace outvote
