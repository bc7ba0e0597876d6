#include "voting/scoring/regression.h"

#include <algorithm>
#include <tuple>

#include "core/model/dissent.h"
#include "core/secrets/answers.h"

namespace outvote {
namespace {

int rank_of(Status status) {
  return answered(status) ? 2 : status == Status::skip ? 1 : 0;
}

Direction worse_if(bool condition) {
  return condition ? Direction::worse : Direction::harmless;
}

/// What one vote has behind a member's answer.
struct Backing {
  bool reference = false;
  bool majority = false;
  double votes = 0;
  bool company = false;  ///< It tells only where the others cast no vote.

  Backing(const Verdict& verdict, std::size_t member) {
    const auto camp = std::ranges::find_if(
        verdict.camps, [&](const Camp& one) { return contains(one.members, member); });
    if (camp == verdict.camps.end()) return;
    const bool wins = verdict.winner && !verdict.blames(member);
    reference = verdict.doubts_reference
                    ? !contains(verdict.against_reference, member)
                    : wins && (verdict.basis == Basis::reference || verdict.camps.size() == 1);
    majority = wins;
    votes = camp->votes;
    company = camp->members.size() > 1;
  }

  auto operator<=>(const Backing&) const = default;
};

/// How many voters could yet join either camp.
double absent_voters(const BuildChange& change, const Rulebook& rulebook) {
  double absent = 0;
  for (std::size_t member = 0; member < rulebook.members().size(); ++member) {
    if (change.example.signature.status(member) == Status::absent &&
        rulebook.members()[member].votes) {
      ++absent;
    }
  }
  return absent;
}

Direction weigh_votes(const BuildChange& change, const Verdict& now, const Verdict& before,
                      const Rulebook& rulebook) {
  const Backing own(now, change.member);
  const Backing old(before, change.member);
  if (const double absent = absent_voters(change, rulebook); absent > 0) {
    const double lead = old.votes - own.votes;
    if (now.awaits_absent || before.awaits_absent || (lead <= absent && lead + absent > 0)) {
      return Direction::unknown;
    }
  }
  // A grammar may be partial, so its word counts only where no clear majority accepts the input.
  const bool heeds_grammar = now.outside_grammar && change.baseline.status == Status::ok &&
                             change.example.answers[change.member].status == Status::error;
  return worse_if(own < old && !(heeds_grammar && !old.majority));
}

/// Whether a ruling on the finding of `core` holds the member to be right there.
bool is_cleared_by(const Finding& core, std::size_t member, const Judge& judge) {
  const std::optional<Ruling>& ruling = core.ruling;
  if (!ruling || ruling->scope != Ruling::Scope::finding) return false;
  if (!ruling->only.empty()) return contains(core.excused, member);
  return ruling->kind == Ruling::Kind::invalid ||
         meets_any(judge, ruling->answers, core.vote.example.answers[member].view());
}

Signature vote_with_baseline(const BuildChange& change, const Judge& judge) {
  Example earlier = change.example;
  earlier.answers[change.member] = change.baseline;
  earlier.answers = revealed(std::move(earlier.answers));
  sign_anew(judge, earlier);
  return earlier.signature;
}

}  // namespace

Direction weigh(const BuildChange& change, const Rulebook& rulebook) {
  const std::size_t member = change.member;
  const Status own = change.example.signature.status(member);
  const Status old =
      change.baseline.status == Status::absent ? Status::absent : change.before.status(member);
  if (failed(old) || rulebook.excuses(change.example, member)) return Direction::harmless;
  if (own == Status::absent) return old == Status::skip ? Direction::harmless : Direction::unknown;

  const Finding now = rulebook.decide_alone(change.example);
  const Verdict& verdict = now.vote.verdict;
  if (contains(now.excused, member)) return Direction::harmless;
  if (old == Status::absent) {
    const bool is_right = answered(own) && Backing(verdict, member).majority &&
                          !contains(now.vector_failures, member);
    return is_right ? Direction::harmless : Direction::unknown;
  }
  if (!answered(own) || !answered(old)) return worse_if(rank_of(own) < rank_of(old));

  Example earlier = change.example;
  earlier.answers[member] = change.baseline;
  earlier.signature = change.before;
  const Finding before = rulebook.decide_alone(std::move(earlier));
  const bool was_blamed = before.vote.verdict.blames(member);
  const bool by_person = verdict.basis == Basis::ruling;
  const bool fails_vector = contains(now.vector_failures, member);
  if (!by_person && fails_vector != contains(before.vector_failures, member)) {
    return worse_if(fails_vector);
  }
  if (verdict.ruled()) return worse_if(verdict.blames(member) && !was_blamed);
  if (contains(before.excused, member)) return worse_if(verdict.blames(member));
  if (before.vote.verdict.ruled() && was_blamed) return Direction::harmless;
  return weigh_votes(change, verdict, before.vote.verdict, rulebook);
}

void add_changes(std::vector<BuildChange> changes, const Rulebook& rulebook, Scorecard& card) {
  std::multimap<std::uint64_t, Finding*> cores;
  for (Finding& finding : card.findings) {
    cores.emplace(input_key(finding), &finding);
    for (Finding& variant : finding.variants) cores.emplace(input_key(variant), &variant);
  }
  std::ranges::stable_sort(changes, {}, [](const BuildChange& change) {
    return std::pair(change.example.subject.input.size(), BytesView(change.example.subject.input));
  });
  for (BuildChange& change : changes) {
    const std::size_t member = change.member;
    if (change.before == Signature()) change.before = vote_with_baseline(change, rulebook.judge());
    const Direction direction = weigh(change, rulebook);
    const auto [first, end] = cores.equal_range(input_key(change.example.subject));
    const auto clears = [&](const auto& entry) {
      return is_cleared_by(*entry.second, member, rulebook.judge());
    };
    if (direction == Direction::harmless || std::any_of(first, end, clears)) continue;
    change.confirmed &= direction == Direction::worse;
    for (auto entry = first; change.confirmed && entry != end; ++entry) {
      Finding& core = *entry->second;
      if (core.vote.verdict.open() &&
          std::ranges::count(core.regressions, member, &Regression::member) == 0) {
        core.regressions.push_back({member, change.baseline});
      }
    }
    card.changes.push_back(std::move(change));
  }
}

}  // namespace outvote
