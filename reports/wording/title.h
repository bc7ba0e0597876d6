#pragma once

#include "reports/wording/vote_wording.h"

namespace outvote {

// A title is made of the input and the reason, so that no two findings on a page have the same.

/// The input, without the parts that may be anything. One that has to be cut is followed by the
/// finding's id.
Phrase input_in_title(const Finding& finding, std::string_view preview);

/// What `member` does wrong: "accepts `01`, which others refuse: `leading zero`".
Phrase fault_title(const Finding& finding, std::size_t member, const VoteWording& wording,
                   const Phrase& input);

/// After a colon: the refusal that the finding's reason was made of. May be empty.
Phrase reason_given(const Finding& finding);

}  // namespace outvote
