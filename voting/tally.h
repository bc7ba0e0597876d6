#pragma once

#include <span>

#include "core/model/member.h"
#include "core/model/signature.h"
#include "core/model/verdict.h"
#include "voting/policy.h"

namespace outvote {

/// The verdict of the vote, before any ruling. `signature` must be of these `members`. No blame
/// stands that the absent could overturn.
Verdict tally(std::span<const Member> members, const VotePolicy& policy,
              const Signature& signature);

/// The verdict on a vote in which `inconsistent` disagree with themselves: they are the outliers,
/// and the largest camp that has none of them wins.
Verdict blame_inconsistent(const Verdict& vote, const MemberList& inconsistent);

}  // namespace outvote
