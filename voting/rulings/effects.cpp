#include "voting/rulings/effects.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/secrets/answers.h"
#include "voting/rulings/ruling.h"
#include "voting/tally.h"

namespace outvote {
namespace {

void set_verdict(Finding& core, Verdict verdict, const Judge& judge) {
  core.vote = make_vote(judge, std::move(core.vote.example), std::move(verdict));
  for (const std::size_t member : core.set_aside) core.vote.differences[member].clear();
}

/// Those whose crash or timeout is charged. A ruling shows that the input has an answer, so a
/// crash needs no other witness; a timeout may be the machine's fault, and stays as it was voted.
MemberList charged_failures(const Finding& core) {
  const Vote& vote = core.vote;
  MemberList charged;
  for (std::size_t member = 0; member < vote.example.answers.size(); ++member) {
    const Status status = vote.example.answers[member].status;
    if (contains(core.set_aside, member)) continue;
    if (status == Status::crash || (status == Status::timeout && vote.verdict.blames(member))) {
      charged.push_back(member);
    }
  }
  return charged;
}

Basis basis_of(Ruling::Source source) {
  if (source == Ruling::Source::person) return Basis::ruling;
  return source == Ruling::Source::vector ? Basis::vector : Basis::grammar;
}

Verdict verdict_by_answers(const Finding& core, const Ruling& ruling, const Judge& judge) {
  const Vote& vote = core.vote;
  Verdict verdict{.basis = basis_of(ruling.source), .camps = vote.verdict.camps};
  verdict.outliers = charged_failures(core);
  for (std::size_t camp = 0; camp < verdict.camps.size(); ++camp) {
    const MemberList& members = verdict.camps[camp].members;
    const auto is_right = [&](std::size_t member) {
      return meets_any(judge, ruling.answers, vote.example.answers[member].view());
    };
    if (std::ranges::none_of(members, is_right)) {
      verdict.outliers = united(verdict.outliers, members);
    } else if (!verdict.winner) {
      verdict.winner = camp;
    }
  }
  if (vote.verdict.basis == Basis::inconsistency && ruling.answers.size() == 1) {
    // Whoever gives several answers is wrong at times, even if the one on record is right.
    verdict.outliers = united(verdict.outliers, vote.verdict.outliers);
  }
  if (!verdict.outliers.empty()) {
    verdict.kind = VerdictKind::outlier;
    verdict.confidence = Confidence::strong;
  } else if (verdict.winner) {
    verdict.kind = VerdictKind::agree;
  }
  return verdict;
}

/// Whether somebody may be blamed only because a value cannot be seen behind its mask.
bool rests_on_unknown_mask(const Verdict& verdict, const Finding& core, const Ruling& ruling) {
  return std::ranges::count(ruling.answers, Status::ok, &Answer::status) > 0 &&
         (!verdict.winner || (verdict.open() && ruling.answers.size() > 1)) &&
         (holds_unknown_mask(ruling.answers) || holds_unknown_mask(core.vote.example.answers));
}

}  // namespace

void excuse(Finding& core, const MemberList& who, const Judge& judge) {
  const Verdict before = core.vote.verdict;
  core.excused = united(core.excused, who);
  core.set_aside = united(core.set_aside, who);
  Verdict verdict = judge.decide(signature_without(core.vote.example, core.set_aside));
  if (before.basis == Basis::inconsistency) {
    // That a member disagrees with itself holds whoever else leaves the vote.
    MemberList unsteady = before.outliers;
    std::erase_if(unsteady, [&](std::size_t member) { return contains(who, member); });
    if (!unsteady.empty()) verdict = blame_inconsistent(verdict, unsteady);
  }
  // A crash or a hang is a fault, even if all who answered have been excused.
  MemberList failing = before.outliers;
  std::erase_if(failing, [&](std::size_t member) {
    return !failed(core.vote.example.answers[member].status) || contains(core.set_aside, member);
  });
  if (!verdict.open() && !failing.empty() && !before.camps.empty()) {
    verdict = before;
    verdict.kind = VerdictKind::outlier;
    verdict.basis = Basis::failures;
    verdict.confidence = std::max(before.confidence, Confidence::weak);
    verdict.winner = before.winner.value_or(0);
    verdict.outliers = std::move(failing);
  }
  if (!verdict.open()) verdict.basis = Basis::ruling;
  set_verdict(core, std::move(verdict), judge);
}

bool vote_leniently(Finding& core, const Judge& lenient) {
  if (holds_unknown_mask(core.vote.example.answers)) return false;
  std::vector<Answer> answers = revealed(core.vote.example.answers);
  for (const std::size_t member : core.set_aside) answers[member] = {Status::skip};
  Signature signature;
  lenient.sign(views_of(answers), signature);
  Verdict verdict = lenient.decide(signature);
  if (verdict.camps.size() >= core.vote.verdict.camps.size()) return false;
  if (!verdict.open()) verdict.basis = Basis::ruling;
  set_verdict(core, std::move(verdict), lenient);
  return true;
}

bool decide_by(Finding& core, const Ruling& ruling, const Judge& judge) {
  Vote& vote = core.vote;
  if (ruling.kind == Ruling::Kind::invalid) {
    set_verdict(core, {.basis = Basis::ruling, .camps = vote.verdict.camps}, judge);
    return true;
  }
  Verdict verdict = verdict_by_answers(core, ruling, judge);
  if (rests_on_unknown_mask(verdict, core, ruling)) return false;
  set_verdict(core, std::move(verdict), judge);
  for (std::size_t member = 0; member < vote.differences.size(); ++member) {
    if (!vote.verdict.blames(member)) {
      vote.differences[member].clear();
    } else if (!vote.verdict.winner) {
      vote.differences[member] =
          judge.differences(ruling.answers.front().view(), vote.example.answers[member].view());
    }
  }
  return true;
}

void doubt_vector(Finding& core, const Judge& judge) {
  set_verdict(core,
              {.kind = VerdictKind::disputed,
               .camps = core.vote.verdict.camps,
               .outliers = charged_failures(core),
               .doubts_vector = true},
              judge);
}

void heed_grammar(Verdict& verdict, const Example& example) {
  verdict.outside_grammar = true;
  if (verdict.ruled() || !verdict.winner || verdict.kind != VerdictKind::outlier) return;
  const auto status = [&](std::size_t member) { return example.answers[member].status; };
  if (status(verdict.camps[*verdict.winner].members.front()) == Status::ok &&
      std::ranges::count(verdict.outliers, Status::error, status) > 0) {
    verdict.confidence = Confidence::weak;
  }
}

}  // namespace outvote
