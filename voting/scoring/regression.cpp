#include "voting/scoring/regression.h"

#include "core/model/dissent.h"
#include "voting/rulings/ruling.h"

namespace outvote {

bool has_regressed(const Finding& core, std::size_t member, const Answer& baseline,
                   const Judge& judge) {
  const Verdict& verdict = core.vote.verdict;
  const Answer& now = core.vote.example.answers[member];
  if (!core.stands() || !answered(baseline.status) || contains(core.known_for, member) ||
      contains(core.set_aside, member) || verdict.doubts_vector) {
    return false;
  }
  // To begin to refuse what the grammar forbids is no step back.
  if (verdict.outside_grammar && now.status == Status::error && baseline.status == Status::ok &&
      !verdict.ruled()) {
    return false;
  }
  if (verdict.blames(member)) {
    const std::vector<Answer> right = right_answers(core);
    // With no right answer, it is blamed for failing to give any, or a steady one.
    return right.empty() || meets_any(judge, right, baseline.view());
  }
  if (verdict.winner || verdict.ruled() || !answered(now.status) ||
      same_but_for_masks(judge, now.view(), baseline.view())) {
    return false;
  }
  // With the baseline in its place, the panel would agree.
  const Example& example = core.vote.example;
  const Signature rest = signature_without(example, united(core.set_aside, {member}));
  const std::vector<MemberList> camps = camps_of(rest);
  return camps.size() == 1 && !rest.divergent() &&
         std::ranges::any_of(camps[0], [&](std::size_t other) {
           return same_but_for_masks(judge, example.answers[other].view(), baseline.view());
         });
}

}  // namespace outvote
