#pragma once

// The voting library turns answers into verdicts, and stored runs into scorecards. It runs no
// implementation and touches no store, so a run can be scored again under another policy or ruling.
//
// Say four parsers refuse `[1,]`, and a fifth accepts it:
// 1. compare/ sorts the answers into camps, by the panel's ComparePolicy (policy.h). The result is
//    a signature: four against one.
// 2. tally.h weighs the camps, with one vote for each family of implementations. Four of five is a
//    clear majority, and leads by three votes, so the fifth is an outlier with strong confidence.
//
// The Judge that is made below does those two steps, for every case of a run. Afterwards:
// 3. scorecard.h makes findings of the run's cores, and ranks the members with the help of
//    scoring/.
// 4. rulings/ lets a person, a test vector or the grammar overrule the vote on a finding.
// 5. register/ follows the findings from run to run.

#include <memory>
#include <string_view>
#include <vector>

#include "core/model/judge.h"
#include "core/model/member.h"
#include "voting/policy.h"

namespace outvote {

/// Throws an Error for a bad path or regex.
std::unique_ptr<Judge> make_judge(std::vector<Member> members, const ComparePolicy& compare,
                                  const VotePolicy& vote);

// For whoever reads a policy from a file and knows its line. Each throws an Error that says what
// is wrong with the value.
void check_path(std::string_view path);
void check_regex(std::string_view pattern);
void check_replacement(const Replacement& replacement);

}  // namespace outvote
