#pragma once

#include "reports/pages/page_context.h"
#include "reports/wording/finding_wording.h"

namespace outvote {

/// The columns that a page gives to an answer, or an input, that is told in one line.
inline constexpr std::size_t reply_width = 160;

/// The members whose answers pages show: the first of each party, every outlier, and everyone in
/// a dispute.
MemberList featured_members(const Vote& vote);

/// Whether some page may have to cut it, and so link to a file that holds the whole.
bool is_long(const Answer& answer);

/// Each party's answer. Those that the page is about come first, then the one held to be right.
Fields::List answer_fields(const Finding& finding, const VoteWording& wording,
                           const PageContext& context);

/// Each camp's share of the votes, the winner's first.
Fields::List ballot_fields(const Finding& finding);

}  // namespace outvote
