#include "voting/scoring/lapses.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/model/topic.h"

namespace outvote {
namespace {

/// No case of the corpus is passed over, though others of its symptom are explained. Nor is one
/// that the run met and could not count.
void add_pending(const std::vector<PendingCase>& pending, std::vector<Lapse>& lapses) {
  std::map<Symptom, std::size_t> places;
  for (std::size_t place = 0; place < lapses.size(); ++place) {
    if (lapses[place].kind == Lapse::Kind::unexplained)
      places.emplace(lapses[place].symptom, place);
  }
  for (const PendingCase& one : pending) {
    if (one.is_needed() && one.aliases.empty()) {
      lapses.push_back({.kind = Lapse::Kind::unexplained,
                        .member = one.symptom.member,
                        .example = *one.example,
                        .symptom = one.symptom,
                        .is_own = one.symptom.outvoted});
    } else if (const auto place = places.find(one.symptom); place != places.end()) {
      Example& example = lapses[place->second].example;
      if (example.answers.empty()) example = *one.example;
    }
  }
}

/// A death that no input repeats is that of a flaky or stateful crash, and likewise a wrong answer.
/// A failure that was cut short may be any like it.
bool accounts_for(const Finding& finding, const Lapse& lapse) {
  if (!contains(charged(finding), lapse.member) || lapse.kind >= Lapse::Kind::died_with_all)
    return false;
  const Status status = lapse.example.signature.status(lapse.member);
  const auto is_like = [&](const Finding& core) {
    const Status own = core.vote.example.signature.status(lapse.member);
    return lapse.kind == Lapse::Kind::cut_short
               ? own == status
               : is_inconsistent(core) && (own == status || !failed(status));
  };
  return is_like(finding) || std::ranges::any_of(finding.variants, is_like);
}

}  // namespace

void add_lapses(LooseEnds ends, const Rulebook& rulebook, Scorecard& card) {
  std::vector<Lapse>& lapses = card.lapses;
  lapses.insert(lapses.begin(), ends.lapses.begin(), ends.lapses.end());
  add_pending(ends.pending, lapses);
  std::erase_if(lapses, [&](const Lapse& lapse) {
    return !lapse.of_baseline && !lapse.example.answers.empty() &&
           rulebook.excuses(lapse.example, lapse.member);
  });
  for (Lapse& lapse : lapses) {
    if (lapse.kind == Lapse::Kind::wrong) {
      lapse.is_own = rulebook.judge().decide(lapse.example.signature).blames(lapse.member);
    }
    lapse.is_listed =
        std::ranges::any_of(card.findings,
                            [&](const Finding& finding) { return accounts_for(finding, lapse); }) ||
        (!lapse.example.answers.empty() && rulebook.tracks(lapse.example, lapse.member));
  }
  if (ends.owed.empty()) return;
  for (const std::size_t follower : unasked_in(ends.owed[0].vote)) {
    lapses.push_back({Lapse::Kind::not_asked, follower, {ends.owed[0].subject}, ends.owed.size()});
  }
}

}  // namespace outvote
