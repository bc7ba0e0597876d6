#include "core/triage/neighbours.h"

#include <algorithm>

#include "core/reduce/passes.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

constexpr std::size_t most_votes = 64;
/// So many are made even if the budget is spent, or each costs a process. And of the neighbours
/// that outvote a member, half as many are traced.
constexpr std::size_t least_votes = 6;

/// The core without some part of it, or with only that part. The largest changes come first.
Edits cuts_of(const InputTree& tree) {
  Edits edits;
  for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
    const Bytes& text = tree.text(branch);
    if (tree.has_steps() && branch > 0) edits.push_back({{.branch = branch, .drops_step = true}});
    std::ranges::move(innermost_parts(tree, branch), std::back_inserter(edits));
    if (!tree.is_free_text(branch)) {
      std::ranges::move(stand_ins(tree, branch, 2), std::back_inserter(edits));
      std::ranges::move(item_deletions(tree, branch), std::back_inserter(edits));
      continue;
    }
    for (std::size_t parts = 2, size = text.size(); size > 1 && 2 * parts < most_votes;
         parts *= 2) {
      size = (text.size() + parts - 1) / parts;
      for (std::size_t at = 0; at < text.size(); at += size) {
        edits.push_back({{branch, at, std::min(text.size(), at + size)}});
      }
    }
  }
  return edits;
}

std::vector<Example> vote_on(Experiments& experiments, const Split& core, std::vector<Case> cases) {
  const BatchOptions options = options_for(core.symptom);
  cases.resize(std::min(cases.size(), options.singly ? least_votes : most_votes));
  std::vector<Example> votes = experiments.try_all(cases, experiments.everyone(), options);
  while (votes.size() < std::min(cases.size(), least_votes) && options.patience >= 1) {
    votes.push_back(experiments.vote_on(cases[votes.size()]));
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

/// What a vote says of a pair: whether it blames anybody, and whether each of the two leads.
std::tuple<bool, bool, bool> outcome_without(const Example& example, Pair pair,
                                             const MemberList& who, const Judge& judge) {
  const Signature signature = signature_without(example, who);
  const MemberList lead = favoured(judge, signature);
  return {judge.decide(signature).winner.has_value(), contains(lead, pair.member),
          contains(lead, pair.witness)};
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

/// Those of `neighbours` on which the pair agrees and `member` is outvoted, each with a witness.
std::vector<std::pair<const Example*, Pair>> outvoting(const Experiments& experiments,
                                                       const Example& core,
                                                       std::span<const Example> neighbours,
                                                       Pair pair, std::size_t member) {
  std::vector<std::pair<const Example*, Pair>> found;
  for (const Example& neighbour : neighbours) {
    const Signature& signature = neighbour.signature;
    if (!signature.divergent() || separates(signature, pair)) continue;
    MemberList lead = favoured(experiments.judge(), signature);
    // The witness must differ from it on the core too, to show that its fault is there.
    const auto is_ally = [&](std::size_t other) {
      return !separates(core.signature, {member, other});
    };
    if (!std::ranges::all_of(lead, is_ally)) std::erase_if(lead, is_ally);
    if (lead.empty() || !separates(signature, {member, lead[0]})) continue;
    found.emplace_back(&neighbour, Pair{member, experiments.soundest(lead)});
    if (found.size() == least_votes / 2) break;
  }
  return found;
}

/// Whether `other`, a core of `pair.member`, is in `core` and accounts for that member's answer.
bool accounts_for(Experiments& experiments, const CoreRef& other, const Example& core, Pair pair) {
  if (!other->blames(pair.member)) return false;
  const Split split{experiments.tree_of(core.subject), pair,
                    symptom_of(experiments.judge(), other->record.smallest, pair)};
  // In a tree, a value that the trigger needs is often computed, and then the match is loose.
  if (split.tree.is_typed()) {
    return other->pattern.match(split.tree) != Match::none &&
           all_repairs_cure(experiments, *other, split);
  }
  return other->signature.status(pair.member) == core.signature.status(pair.member) &&
         other->pattern.match(split.tree) == Match::firm && heal(experiments, split, {other});
}

}  // namespace

Neighbours vote_on_neighbours(Experiments& experiments, const Split& core,
                              std::span<const Case> near_misses) {
  const InputTree tree(core.tree.subject(), experiments.panel().forms);
  std::vector<Case> cuts;
  const Edits edits = cuts_of(tree);
  for (auto edit = edits.begin(); edit != edits.end() && cuts.size() < most_votes; ++edit) {
    std::optional<Case> cut = tree.edited({&*edit, 1})[0];
    if (cut && std::ranges::count(cuts, *cut) == 0) cuts.push_back(std::move(*cut));
  }
  return {vote_on(experiments, core, std::move(cuts)),
          vote_on(experiments, core, {near_misses.begin(), near_misses.end()})};
}

MemberList find_set_aside(Experiments& experiments, const Example& core, Pair pair,
                          const Neighbours& neighbours, const TraceFunction& trace) {
  const Judge& judge = experiments.judge();
  const auto has_own_fault = [&](std::span<const Example> examples, std::size_t member) {
    return std::ranges::any_of(
        outvoting(experiments, core, examples, pair, member), [&](auto& found) {
          return std::ranges::any_of(trace(*found.first, found.second), [&](const CoreRef& other) {
            return accounts_for(experiments, other, core, found.second);
          });
        });
  };
  // It must leave a verdict that blames somebody, and another one than before.
  const auto before = outcome_without(core, pair, {}, judge);
  const auto matters = [&](const MemberList& who) {
    const auto after = outcome_without(core, pair, who, judge);
    return after != before && (std::get<0>(after) || std::get<0>(before));
  };

  MemberList doubtful = participants(core.signature);
  std::erase_if(doubtful, [&](std::size_t member) {
    return contains(pair.both(), member) ||
           (outvoting(experiments, core, neighbours.cuts, pair, member).empty() &&
            outvoting(experiments, core, neighbours.near_misses, pair, member).empty());
  });
  // One in the lead may simply be right, so the others may have to go without it.
  MemberList allies = doubtful;
  const MemberList lead = favoured(judge, core.signature);
  std::erase_if(allies, [&](std::size_t member) { return contains(lead, member); });
  for (MemberList who : {doubtful, allies}) {
    if (!matters(who)) continue;
    bool by_near_miss = false;
    std::erase_if(who, [&](std::size_t member) {
      if (has_own_fault(neighbours.cuts, member)) return false;
      const bool has_one = has_own_fault(neighbours.near_misses, member);
      by_near_miss |= has_one;
      return !has_one;
    });
    // One that goes further than another in the same way may still be its true ally. So that does
    // not turn a question into blame for several.
    const Verdict after = judge.decide(signature_without(core, who));
    // Nor does a lead of fewer than half, which those who are set aside might have overturned.
    const bool is_slight = after.winner && 2 * after.camps[*after.winner].members.size() <
                                               participants(core.signature).size();
    if (matters(who) &&
        (std::get<0>(before) || (!is_slight && (!by_near_miss || after.outliers.size() == 1))))
      return who;
  }
  return {};
}

std::optional<Example> find_decisive(Experiments& experiments, const Split& core,
                                     std::vector<Case> showing) {
  std::vector<Example> votes = vote_on(experiments, core, std::move(showing));
  const std::size_t all = votes.size();
  std::erase_if(votes, [&](const Example& vote) {
    const Verdict verdict = experiments.judge().decide(vote.signature);
    return !verdict.winner || verdict.outliers.size() != 1 ||
           !contains(core.pair.both(), verdict.outliers[0]) || !experiments.valid(vote.subject);
  });
  return 2 * votes.size() > all ? std::optional(votes[0]) : std::nullopt;
}

bool rests_on_strays(Experiments& experiments, const Example& whole, Pair pair,
                     const Neighbours& neighbours) {
  MemberList strays;
  for (const Example& cut : neighbours.cuts) {
    MemberList more = participants(whole.signature);
    std::erase_if(more, [&](std::size_t member) {
      return contains(united(strays, pair.both()), member) ||
             follows(whole.signature, cut.signature, pair, member);
    });
    if (!more.empty() && experiments.valid(cut.subject)) strays = united(strays, more);
  }
  return outcome_without(whole, pair, {}, experiments.judge()) !=
         outcome_without(whole, pair, strays, experiments.judge());
}

const Example* find_allies(Experiments& experiments, const Example& core, Pair pair,
                           const Neighbours& neighbours) {
  const auto has_ally = [&](const Example& cut) {
    const auto is_ally = [&](std::size_t other) {
      return together(cut.signature, pair.member, other) &&
             separates(core.signature, {pair.member, other});
    };
    const auto keeps_status = [&](std::size_t member) {
      return cut.signature.status(member) == core.signature.status(member);
    };
    return separates(cut.signature, pair) && std::ranges::all_of(pair.both(), keeps_status) &&
           !experiments.judge().decide(cut.signature).blames(pair.member) &&
           std::ranges::any_of(participants(cut.signature), is_ally) &&
           experiments.enters_no_class(core.subject, cut.subject) && experiments.valid(cut.subject);
  };
  const auto found = std::ranges::find_if(neighbours.cuts, has_ally);
  return found == neighbours.cuts.end() ? nullptr : &*found;
}

std::optional<Example> find_near_miss(Experiments& experiments, const Neighbours& neighbours,
                                      const MemberList& set_aside) {
  for (const MemberList& ignored : {MemberList(), set_aside}) {
    for (const std::vector<Example>* examples : {&neighbours.near_misses, &neighbours.cuts}) {
      for (const Example& example : *examples) {
        const Signature signature = signature_without(example, ignored);
        const std::vector<MemberList> camps = camps_of(signature);
        const bool agreed = !signature.divergent() && camps.size() == 1 && camps[0].size() > 1;
        if (agreed && experiments.valid(example.subject)) return example;
      }
    }
  }
  return std::nullopt;
}

}  // namespace outvote
