// The part of wording.h that says what a verdict rests on, and how firm it is.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/model/crash.h"
#include "reports/wording/vote_wording.h"

namespace outvote {
namespace {

/// "a ruling", "a test vector" or "the grammar".
std::string_view decider(const Verdict& verdict) {
  if (verdict.basis == Basis::vector) return "a test vector";
  return verdict.basis == Basis::grammar ? "the grammar" : "a ruling";
}

std::string ruling_firmness(const Verdict& verdict) {
  if (!verdict.winner) {
    return fmt::format("{} decides, and no implementation gives the ruled answer.",
                       decider(verdict));
  }
  const bool reversed = verdict.camps[*verdict.winner].votes < verdict.camps.front().votes;
  return fmt::format("{} decides{}. The vote was {}.", decider(verdict),
                     reversed ? ", against the largest camp" : "", tally(verdict));
}

std::string outlier_firmness(const Verdict& verdict) {
  const bool strong = verdict.confidence == Confidence::strong;
  const std::string_view lead = strong ? "three votes or more" : "fewer than three votes";
  const std::string_view caution =
      strong ? "" : " So narrow a majority is sometimes wrong: check the spec.";
  switch (verdict.basis) {
    case Basis::majority:
      return fmt::format("the vote was {}, a lead of {}.{}", tally(verdict), lead, caution);
    case Basis::fields:
      return fmt::format(
          "whole answers split {}, so each differing field was voted on alone. The majority's "
          "answer won every field, {} by {}.{}",
          tally(verdict), strong ? "each" : "at least one", lead, caution);
    case Basis::reference:
      return fmt::format("the panel's reference decides. The vote was {}.", tally(verdict));
    case Basis::ruling:
    case Basis::vector:
    case Basis::grammar:
      return ruling_firmness(verdict);
    case Basis::inconsistency:
      return "it gives differing answers to one input. If the spec allows each of them, rule so.";
    case Basis::failures:
    case Basis::none:
      break;
  }
  return strong ? "it rests on crashes alone. No answer was outvoted."
                : "it rests on a timeout, which may only mean slowness. No answer was outvoted.";
}

/// Whether somebody is outvoted for refusing what the grammar forbids.
bool has_grammar_on_its_side(const Vote& vote) {
  const Verdict& verdict = vote.verdict;
  const auto status = [&](std::size_t member) { return vote.example.answers[member].status; };
  return verdict.outside_grammar && !verdict.ruled() && verdict.winner &&
         status(verdict.camps[*verdict.winner].members.front()) == Status::ok &&
         std::ranges::count(verdict.outliers, Status::error, status) > 0;
}

}  // namespace

std::string vote_count(double votes) {
  return fmt::format("{:g}", std::round(votes * 100) / 100);
}

std::string tally(const Verdict& verdict) {
  if (verdict.camps.empty()) return "0-0";
  const std::size_t first = verdict.winner.value_or(0);
  std::string text = vote_count(verdict.camps[first].votes);
  for (std::size_t camp = 0; camp < verdict.camps.size(); ++camp) {
    if (camp != first) text += "-" + vote_count(verdict.camps[camp].votes);
  }
  return verdict.camps.size() == 1 ? text + "-0" : text;
}

std::string_view authority(const Verdict& verdict) {
  if (verdict.basis == Basis::reference) return "the reference";
  if (verdict.basis == Basis::failures || verdict.basis == Basis::inconsistency) return "the rest";
  if (verdict.basis == Basis::vector) return "the test vector";
  if (verdict.basis == Basis::grammar) return "the grammar";
  return verdict.ruled() ? "the ruling" : "the majority";
}

bool VoteWording::all_killed(const MemberList& blamed) const {
  return !blamed.empty() && std::ranges::all_of(blamed, [&](std::size_t member) {
    return killed_from_outside(answer(member).view());
  });
}

std::string VoteWording::grounds(const MemberList& blamed) const {
  const auto all_are = [&](Status status) {
    return std::all_of(blamed.begin(), blamed.end(),
                       [&](std::size_t member) { return answer(member).status == status; });
  };
  if (all_killed(blamed)) return "weak, killed from outside";
  if (all_are(Status::crash)) return "crash";
  if (all_are(Status::timeout)) return "timeout";
  const Verdict& verdict = vote_.verdict;
  if (verdict.kind != VerdictKind::outlier || verdict.basis == Basis::failures) {
    return "crash and timeout";
  }
  if (verdict.ruled()) return fmt::format("by {}", decider(verdict));
  std::string text = fmt::format("{}, {}", to_string(verdict.confidence), tally(verdict));
  if (verdict.basis == Basis::fields) text += ", field by field";
  if (verdict.basis == Basis::reference) text += ", by the reference";
  if (has_grammar_on_its_side(vote_)) text += ", outside the grammar";
  return verdict.single_team ? text + ", majority from one team" : text;
}

Phrase VoteWording::firmness() const {
  const Verdict& verdict = vote_.verdict;
  if (!verdict.open() && (ruling_ != nullptr || verdict.ruled())) {
    const std::string_view who = verdict.basis == Basis::vector ? "A test vector" : "A ruling";
    return Phrase(fmt::format("{} settles it. The vote was {}.", who, tally(verdict)));
  }
  Phrase phrase;
  switch (verdict.kind) {
    case VerdictKind::agree:
      return Phrase("All that answered agree.");
    case VerdictKind::inconclusive:
      if (verdict.camps.size() > 1 ||
          (!verdict.camps.empty() && verdict.camps[0].members.size() > 1)) {
        return Phrase("The input is not valid, so no answer to it is wrong.");
      }
      return Phrase("Fewer than two implementations answered, so there was no vote.");
    case VerdictKind::outlier:
      phrase.say(verdict.confidence == Confidence::strong ? "Strong: " : "Weak: ");
      if (has_grammar_on_its_side(vote_)) {
        phrase.say(
            fmt::format("the vote was {}, but the panel's grammar forbids this input. To "
                        "refuse it may well be right, and the others wrong.",
                        tally(verdict)));
        break;
      }
      phrase.say(all_killed(verdict.outliers)
                     ? "it was ended each time by a signal that outvote did not send, as when the "
                       "machine runs out of memory."
                     : outlier_firmness(verdict));
      break;
    case VerdictKind::ambiguous:
    case VerdictKind::disputed:
      phrase.say(fmt::format("The vote was {}", tally(verdict)));
      if (verdict.doubts_vector) {
        phrase.say(", and a clear majority contradicts a test vector. Either may be wrong.");
      } else if (verdict.doubts_reference) {
        phrase.say(": all the others agree against the reference, which puts it in doubt.");
      } else if (verdict.single_team) {
        phrase.say(
            ", but the majority is all of one team, whose implementations may share a mistake.");
      } else if (verdict.awaits_absent) {
        phrase.say(", and those that could not be asked might change the outcome.");
      } else if (verdict.kind == VerdictKind::disputed) {
        phrase.say(", between only two families of implementations.");
      } else {
        phrase.say(": no camp has the share that this panel asks of a clear majority.");
      }
      phrase.say(" Nobody is blamed for an answer.");
      if (verdict.outside_grammar) phrase.say(" The panel's grammar forbids this input.");
      break;
  }
  if (verdict.single_team && verdict.winner && !verdict.ruled()) {
    const std::string& team = members_[*baseline(vote_)].team;
    phrase.say(" The majority comes from a single team").say(team.empty() ? "" : ", ").quote(team);
    phrase.say(", whose implementations may share a mistake.");
  }
  const bool one_vote_each =
      std::all_of(verdict.camps.begin(), verdict.camps.end(), [](auto& camp) {
        return std::abs(camp.votes - static_cast<double>(camp.members.size())) < 1e-6;
      });
  if (!one_vote_each) {
    phrase.say(" Votes are not heads: a family shares one, and some may have none.");
  }
  return phrase;
}

Phrase VoteWording::failure_rule(const MemberList& blamed) const {
  const auto any_is = [&](Status status) {
    return std::any_of(blamed.begin(), blamed.end(),
                       [&](std::size_t member) { return answer(member).status == status; });
  };
  Phrase phrase;
  if (any_is(Status::crash)) {
    phrase.say("A crash is charged whenever another implementation answers.");
  }
  if (any_is(Status::timeout)) {
    phrase.say(phrase.empty() ? "" : " ");
    phrase.say("A timeout is charged when more implementations answer than time out.");
  }
  return phrase;
}

}  // namespace outvote
