#pragma once

#include "core/model/scorecard.h"
#include "reports/text/phrase.h"

namespace outvote {

/// The most columns for an input or a value that is quoted within a sentence.
inline constexpr std::size_t mention_width = 40;

/// The input itself if it is short, or else "this input".
Phrase input_mention(const Case& subject);

/// What was ruled on one input, as a sentence: "By the spec, `01` must be refused."
Phrase decision(const Ruling& ruling);

/// What a ruling on a class says: "Inputs that use `filter`: `mini` does not claim the feature."
Phrase class_decision(const Ruling& ruling);

/// "3 findings and 120 cases", or "nothing".
std::string coverage_text(const ClassCoverage& coverage);

/// That a ruling covers a variant that it had not covered before. Empty if it does not.
Phrase new_variants_note(const ClassCoverage& coverage);

}  // namespace outvote
