#include "voting/register/fix_evidence.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/findings/symptom.h"
#include "voting/rulings/review.h"

namespace outvote {
namespace {

constexpr double miss_rate = 0.001;
constexpr std::uint32_t least_tries_in_doubt = 3;

bool is_right(const Finding& core, const Finding& now, std::size_t member, const Judge& judge) {
  const Verdict& verdict = now.vote.verdict;
  const Answer& answer = now.vote.example.answers[member];
  const std::vector<Answer> right = right_answers(core);
  // With no right answer, the blame was for giving none.
  if (right.empty()) return answered(answer.status);
  return meets_any(judge, right, answer.view()) || verdict.kind == VerdictKind::agree ||
         (verdict.winner && contains(verdict.camps[*verdict.winner].members, member));
}

}  // namespace

std::uint32_t tries_for(const Confirmation& confirmation) {
  if (confirmation.stability == Stability::unconfirmed) return least_tries_in_doubt;
  if (confirmation.stability != Stability::flaky) return 1;
  // The rate seen in a few tries may flatter, so two quiet ones are added to them.
  const double rate = std::max(confirmation.failures, 1U) / (confirmation.tries + 2.0);
  const double tries = std::ceil(std::log(miss_rate) / std::log1p(-rate));
  return static_cast<std::uint32_t>(std::clamp<double>(tries, least_tries_in_doubt, max_tries));
}

bool has_own_original(const Finding& core) {
  return core.implementation && !core.original.answers.empty() &&
         input_key(deciding_part(core.original)) != input_key(core);
}

bool fails_as_first_met(const Finding& core, std::size_t former, const Example& now,
                        std::size_t member, const Judge& judge) {
  const Answer& before = core.original.answers[former];
  const Answer& answer = now.answers[member];
  if (answer.status != before.status || abstains(now.signature, member)) return false;
  // Another message is another fault, which has a finding of its own.
  const auto reason = [&](const Answer& one) {
    const std::array answers = {one.view(), AnswerView{Status::ok}};
    return symptom_of(judge, now.subject.input, answers, {0, 1}).reason;
  };
  if (answer.status == Status::error && reason(answer) != reason(before)) return false;
  // The vote does not know what a ruling holds right.
  if (core.vote.verdict.ruled()) return same_but_for_masks(judge, before.view(), answer.view());
  return contains(suspects_in(core.original.signature), former) &&
         judge.decide(now.signature).blames(member);
}

CureCheck::CureCheck(const Rulebook& rulebook, std::span<const Finding* const> findings,
                     std::span<const RuledInput> asked, std::set<std::string> departed)
    : rulebook_(rulebook), departed_(std::move(departed)) {
  const auto add = [&](const Finding& core) {
    if (!core.core.empty()) by_core_.emplace(std::pair(core.core, core.implementation), &core);
    by_input_.emplace(input_key(core), &core);
  };
  for (const Finding* finding : findings) {
    add(*finding);
    std::ranges::for_each(finding->variants, add);
  }
  for (const RuledInput& input : asked) asked_[input_key(input.example.subject)] = &input;
}

const Finding* CureCheck::listed(const Finding& core, std::optional<std::size_t> member) const {
  if (const auto same = by_core_.find({core.core, member}); same != by_core_.end())
    return same->second;
  for (auto [one, end] = by_input_.equal_range(input_key(core)); one != end; ++one) {
    if (one->second->implementation == member) return one->second;
  }
  return nullptr;
}

std::optional<Finding> CureCheck::vote_on(const Finding& core) const {
  if (const auto same = by_input_.find(input_key(core)); same != by_input_.end())
    return *same->second;
  const auto input = asked_.find(input_key(core));
  if (input == asked_.end() || input->second->example.step != core.vote.example.step) return {};
  return finding_of_input(rulebook_, *input->second);
}

bool CureCheck::all_took_part(const Finding& core, const std::vector<Member>& then,
                              const Example& now) const {
  return std::ranges::all_of(participants(core.vote.example.signature), [&](std::size_t former) {
    const std::optional<std::size_t> member = find_member(rulebook_.members(), then[former].name);
    return member ? !abstains(now.signature, *member) : departed_.contains(then[former].name);
  });
}

Cure CureCheck::of_blame(const Finding& core, const std::vector<Member>& then,
                         std::size_t member) const {
  const std::optional<std::size_t> own = find_member(rulebook_.members(), then[member].name);
  if (!own) return departed_.contains(then[member].name) ? Cure::withdrawn : Cure::unchecked;
  if (listed(core, own) != nullptr) return Cure::listed;
  const std::optional<Finding> now = vote_on(core);
  if (!now || abstains(now->vote.example.signature, *own)) return Cure::unchecked;

  const Judge& judge = rulebook_.judge();
  const Verdict& verdict = now->vote.verdict;
  const AnswerView answer = now->vote.example.answers[*own].view();
  if (core.flaky()) {
    if (now->confirmation.tries < tries_for(core.confirmation) ||
        contains(now->confirmation.inconsistent, *own)) {
      return Cure::unchecked;
    }
  } else if (same_but_for_masks(judge, core.vote.example.answers[member].view(), answer)) {
    if (verdict.blames(*own)) return Cure::persists;
    // A vote that lacks some of the witnesses clears nobody.
    const bool cleared = verdict.ruled() || all_took_part(core, then, now->vote.example);
    return cleared ? Cure::withdrawn : Cure::unchecked;
  }
  if (judge.partial(answer)) return Cure::unchecked;
  if (verdict.blames(*own) || !is_right(core, *now, *own, judge)) return Cure::withdrawn;
  if (!has_own_original(core)) return Cure::fixed;
  const auto original = asked_.find(input_key(deciding_part(core.original)));
  const bool is_left = original != asked_.end() &&
                       fails_as_first_met(core, member, original->second->example, *own, judge);
  return is_left ? Cure::persists : Cure::fixed;
}

Cure CureCheck::of_question(const Finding& core, const std::vector<Member>& then) const {
  const std::optional<Finding> now = vote_on(core);
  if (!now || !all_took_part(core, then, now->vote.example)) return Cure::unchecked;
  if (by_input_.contains(input_key(core))) return Cure::listed;
  if (now->vote.verdict.open()) return Cure::persists;
  const auto has_changed = [&](std::size_t former) {
    const std::optional<std::size_t> own = find_member(rulebook_.members(), then[former].name);
    return own && !same_but_for_masks(rulebook_.judge(), core.vote.example.answers[former].view(),
                                      now->vote.example.answers[*own].view());
  };
  return std::ranges::any_of(participants(core.vote.example.signature), has_changed)
             ? Cure::fixed
             : Cure::withdrawn;
}

}  // namespace outvote
