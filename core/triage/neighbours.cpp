#include "core/triage/neighbours.h"

#include "core/findings/grouping.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

constexpr std::size_t most_votes = 96;
constexpr std::size_t most_dear_votes = 6;
constexpr double quick_votes_seconds = 0.05;
/// For each member, so many of the neighbours that outvote it are traced.
constexpr std::size_t most_traced = 3;

/// Even when time is up it makes a few votes, and the rest if those were quick.
std::vector<Example> vote_on(Probe& probe, std::span<const Case> cases, std::size_t most) {
  cases = cases.first(std::min(probe.dear() ? most_dear_votes : most, cases.size()));
  const BatchOptions options = options_for(probe.symptom());
  const std::size_t first = probe.spent() ? std::min(most_dear_votes, cases.size()) : cases.size();
  const Stopwatch watch;
  std::vector<Example> votes = probe.experiments().vote(cases.first(first), options);
  if (watch.seconds() < quick_votes_seconds) {
    std::ranges::move(probe.experiments().vote(cases.subspan(first), options),
                      std::back_inserter(votes));
  }
  return votes;
}

/// The camp that the panel's own rule puts first. Heads alone would favour a large family.
MemberList favoured(const Judge& judge, const Signature& signature) {
  const Verdict verdict = judge.decide(signature);
  const std::vector<Camp>& camps = verdict.camps;
  if (verdict.winner) return camps[*verdict.winner].members;
  const bool leads = camps.size() == 1 || (camps.size() > 1 && camps[0].votes > camps[1].votes);
  return leads ? camps[0].members : MemberList();
}

/// Whether each of the pair is in that camp, once `who` have left the vote.
std::pair<bool, bool> leaders_without(const Example& example, Pair pair, const MemberList& who,
                                      const Judge& judge) {
  const MemberList lead = favoured(judge, signature_without(example, who, judge));
  return {contains(lead, pair.member), contains(lead, pair.witness)};
}

/// Whether `member` moves with the pair from `whole` to `cut`: it keeps its side while they differ,
/// and joins them when they agree.
bool follows(const Signature& whole, const Signature& cut, Pair pair, std::size_t member) {
  if (abstains(cut, member) || abstains(cut, pair.member) || abstains(cut, pair.witness))
    return true;
  if (!separates(cut, pair)) return !separates(cut, {member, pair.witness});
  return std::ranges::all_of(pair.both(), [&](std::size_t side) {
    return together(whole, member, side) == together(cut, member, side);
  });
}

class OwnFaults {
 public:
  OwnFaults(Probe& probe, const Example& core, const TraceFunction& trace)
      : experiments_(probe.experiments()),
        pair_(probe.pair()),
        core_(core),
        trace_(trace),
        structure_(make_structure(core.subject, experiments_)) {}

  /// Those of `neighbours` on which the pair agrees and `member` is outvoted, each with a witness.
  std::vector<std::pair<const Example*, Pair>> outvoting(std::span<const Example> neighbours,
                                                         std::size_t member) const {
    std::vector<std::pair<const Example*, Pair>> found;
    for (const Example& neighbour : neighbours) {
      const Signature& signature = neighbour.signature;
      if (!signature.divergent() || separates(signature, pair_)) continue;
      const MemberList lead = favoured(experiments_.judge(), signature);
      if (lead.empty() || !separates(signature, {member, lead[0]})) continue;
      if (found.size() < most_traced)
        found.emplace_back(&neighbour, Pair{member, experiments_.soundest(lead)});
    }
    return found;
  }

  bool shows_in(std::span<const Example> neighbours, std::size_t member) const {
    for (const auto& [neighbour, pair] : outvoting(neighbours, member)) {
      for (const CoreRef& other : trace_(*neighbour, pair)) {
        if (accounts_for(other, pair)) return true;
      }
    }
    return false;
  }

 private:
  bool accounts_for(const CoreRef& other, Pair pair) const {
    const Signature& signature = other->signature;
    // In a tree, a value that the trigger needs is often computed, and then the match is loose.
    const bool is_text = other->pattern.is_text();
    const Status status = core_.signature.status(pair.member);
    return separates(signature, pair) &&
           contains(favoured(experiments_.judge(), signature), pair.witness) &&
           (signature.status(pair.member) == status || (!is_text && answered(status))) &&
           structure_->match(other->pattern) >= (is_text ? Match::firm : Match::loose) &&
           !heal(experiments_, split_of(core_, pair), {other}).cures.empty();
  }

  Experiments& experiments_;
  Pair pair_;
  const Example& core_;
  const TraceFunction& trace_;
  std::unique_ptr<Structure> structure_;
};

}  // namespace

Example typical_example(Probe& probe, const Case& core, std::span<const Case> alike) {
  Experiments& experiments = probe.experiments();
  std::vector<Example> examples{experiments.ask(core)};
  // One that stands alone has no company to lose.
  if (dissenters(examples[0].signature).size() > 1 || !(probe.dear() || probe.spent())) {
    const bool fails = options_for(probe.symptom()).singly;
    std::ranges::move(vote_on(probe, alike, fails ? most_dear_votes : most_votes),
                      std::back_inserter(examples));
  }
  examples.erase(
      std::remove_if(examples.begin() + 1, examples.end(),
                     [&](const Example& other) { return other.subject.input == core.input; }),
      examples.end());
  const auto rank = [&](const Example& example) {
    const auto same = [&](const Example& other) {
      return same_among(example.signature, other.signature, experiments.everyone());
    };
    return std::tuple(!separates(example.signature, probe.pair()),
                      -std::ranges::count_if(examples, same), dissenters(example.signature).size());
  };
  const auto typical = std::ranges::min_element(examples, {}, rank);
  const bool moves = typical != examples.begin() && experiments.valid(typical->subject);
  return std::move(moves ? *typical : examples[0]);
}

Neighbours vote_on_neighbours(Probe& probe, const Case& core, std::span<const Case> near_misses) {
  const Experiments& experiments = probe.experiments();
  const auto vote_within_language = [&](std::vector<Case> cases) {
    std::erase_if(cases,
                  [&](const Case& one) { return !experiments.stays_in_language(core, one); });
    return vote_on(probe, cases, most_votes);
  };
  return {vote_within_language(make_structure(core, experiments)->cuts(probe)),
          vote_within_language({near_misses.begin(), near_misses.end()})};
}

MemberList find_set_aside(Probe& probe, const Example& core, const Neighbours& neighbours,
                          const TraceFunction& trace) {
  const Pair pair = probe.pair();
  const Judge& judge = probe.experiments().judge();
  const OwnFaults own(probe, core, trace);
  const MemberList lead = favoured(judge, core.signature);
  MemberList aside;
  MemberList doubtful;
  for (const std::size_t member : participants(core.signature)) {
    if (contains(pair.both(), member)) continue;
    const bool takes_sides = together(core.signature, member, pair.member) ||
                             together(core.signature, member, pair.witness);
    if (!contains(lead, member) &&
        (own.shows_in(neighbours.cuts, member) ||
         (!takes_sides && own.shows_in(neighbours.near_misses, member)))) {
      aside.push_back(member);
    } else if (!own.outvoting(neighbours.cuts, member).empty() ||
               !own.outvoting(neighbours.near_misses, member).empty()) {
      doubtful.push_back(member);
    }
  }
  // One that goes further than another in the same way may still be its true ally, and one in the
  // lead may simply be right. So these go only if they decide which of the pair leads, or if they
  // are all that makes a question of one member's dissent.
  const auto matters = [&](const MemberList& who) {
    if (leaders_without(core, pair, united(aside, who), judge) !=
        leaders_without(core, pair, aside, judge)) {
      return true;
    }
    const Verdict before = judge.decide(signature_without(core, aside, judge));
    const Verdict after = judge.decide(signature_without(core, united(aside, who), judge));
    return before.kind == VerdictKind::ambiguous && after.kind == VerdictKind::outlier &&
           after.outliers.size() == 1;
  };
  MemberList allies = doubtful;
  std::erase_if(allies, [&](std::size_t member) { return contains(lead, member); });
  for (MemberList who : {doubtful, allies}) {
    if (!matters(who)) continue;
    std::erase_if(who, [&](std::size_t member) {
      return !own.shows_in(neighbours.cuts, member) &&
             !own.shows_in(neighbours.near_misses, member);
    });
    if (matters(who)) return united(aside, who);
  }
  return aside;
}

MemberList find_deciding_strays(Probe& probe, const Example& whole, const Neighbours& neighbours) {
  const Pair pair = probe.pair();
  const Judge& judge = probe.experiments().judge();
  MemberList strays;
  for (const Example& cut : neighbours.cuts) {
    MemberList more = participants(whole.signature);
    std::erase_if(more, [&](std::size_t member) {
      return contains(united(strays, pair.both()), member) ||
             follows(whole.signature, cut.signature, pair, member);
    });
    if (!more.empty() && probe.experiments().valid(cut.subject)) strays = united(strays, more);
  }
  const Verdict with = judge.decide(whole.signature);
  const Verdict without = judge.decide(signature_without(whole, strays, judge));
  const bool decide =
      with.kind != without.kind || with.outliers != without.outliers ||
      leaders_without(whole, pair, {}, judge) != leaders_without(whole, pair, strays, judge);
  return decide ? strays : MemberList();
}

std::optional<Example> find_near_miss(Experiments& experiments, const Neighbours& neighbours,
                                      const MemberList& set_aside) {
  for (const MemberList& ignored : {MemberList(), set_aside}) {
    for (const std::vector<Example>* examples : {&neighbours.near_misses, &neighbours.cuts}) {
      for (const Example& example : *examples) {
        const Signature signature = signature_without(example, ignored, experiments.judge());
        const std::vector<MemberList> camps = camps_of(signature);
        const bool agreed = !signature.divergent() && camps.size() == 1 && camps[0].size() > 1;
        if (agreed && experiments.valid(example.subject)) return example;
      }
    }
  }
  return std::nullopt;
}

}  // namespace outvote
