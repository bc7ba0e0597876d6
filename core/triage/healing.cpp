#include "core/triage/healing.h"

#include <algorithm>
#include <map>

namespace outvote {
namespace {

using Reach = Pattern::Reach;

/// While a hang is reduced, every success costs the whole limit. The result is checked in full.
constexpr double patience_for_hangs = 0.25;
/// So many changed forms of a case are tried, or of one repair.
constexpr std::size_t most_ways = 8;

/// An edit that may heal a case, and the core that it then counts for.
struct Way {
  CoreRef core;  ///< Null if its trigger fits too loosely for that.
  Edit edit;
  bool is_widest = false;  ///< It makes the best repair of every core that fits.
};

/// The repair in all places at once, and then in each alone, since it may break the others.
Edits ways_of(const Edit& sites) {
  Edits ways;
  if (!sites.empty()) ways.push_back(sites);
  for (std::size_t at = 0; sites.size() > 1 && at < std::min(sites.size(), most_ways); ++at) {
    ways.push_back({sites[at]});
  }
  return ways;
}

Edit together(std::span<const Way> ways) {
  Edit all;
  for (const Way& way : ways) all.insert(all.end(), way.edit.begin(), way.edit.end());
  std::ranges::stable_sort(all, {},
                           [](const Splice& one) { return std::pair(one.branch, one.begin); });
  const auto overlap = [](const Splice& a, const Splice& b) {
    return a.branch == b.branch && (b.begin < a.end || b.begin == a.begin);
  };
  Edit apart;
  for (const Splice& splice : all) {
    if (apart.empty() || !overlap(apart.back(), splice)) apart.push_back(splice);
  }
  return apart;
}

/// The likeliest first: each core's best repair, all of those together, and then the rest.
std::vector<Way> ways_to_heal(const Experiments& experiments, Patient& patient) {
  const Split& split = *patient.split;
  std::vector<Way> best;
  std::vector<Way> others;
  std::vector<Way> guesses;
  for (const CoreRef& core : patient.cores) {
    const Match match = fit(experiments, *core, split);
    if (match == Match::none) continue;
    if (core->is_of(split.tree.subject())) {
      patient.cure = core;
      return {};
    }
    patient.likeness = Likeness::fits;
    // An edit that makes a forbidden input valid is telling, whatever stands around it.
    const bool is_accepted =
        split.symptom.own == Status::ok && split.symptom.other == Status::error;
    const std::vector<Pattern::Repair>& repairs = core->pattern.repairs;
    const bool is_sure = match == Match::firm || (is_accepted && !split.tree.is_typed());
    if (!is_sure && options_for(split.symptom).singly) continue;
    const Reach reach = match == Match::firm    ? Reach::whole
                        : split.tree.is_typed() ? Reach::any
                                                : Reach::near;
    for (const Pattern::Repair& repair :
         std::span(repairs).first(std::min<std::size_t>(repairs.size(), 2))) {
      bool is_best = &repair == repairs.data();
      for (Edit& edit : ways_of(core->pattern.sites(split.tree, repair, reach))) {
        const bool is_first = std::exchange(is_best, false);
        if (!is_sure && !is_first) break;
        std::vector<Way>& ways = !is_sure ? guesses : is_first ? best : others;
        ways.push_back({is_sure ? core : nullptr, std::move(edit)});
      }
    }
  }
  // The trigger that asks most of a case is the likeliest to be there by no accident.
  std::ranges::stable_sort(best, std::greater(), [](const Way& way) {
    return way.core->record.smallest.subject.input.size();
  });
  if (best.size() > 1) {
    Way all{best[0].core, together(best)};
    best.resize(std::min(best.size(), most_ways / 2));
    best.push_back(std::move(all));
  }
  if (!best.empty()) best.back().is_widest = true;
  std::ranges::move(others, std::back_inserter(best));
  std::ranges::move(guesses, std::back_inserter(best));
  best.resize(std::min(best.size(), failed(split.symptom.own) ? most_ways / 2 : most_ways));
  return best;
}

/// A cure, or an input that the member gets further with, and that a second fault then spoils.
bool is_relief(const Judge& judge, const Symptom& symptom, const Example& healed, Pair pair) {
  if (!separates(healed.signature, pair)) return is_cure(symptom, healed, pair);
  if (is_about_values(symptom)) return false;
  const Symptom left = symptom_of(judge, healed, pair);
  return is_about_values(left) || (left.other == Status::ok && !persists(symptom, left));
}

}  // namespace

Split split_of(const Experiments& experiments, const Example& example, Pair pair) {
  return {experiments.tree_of(example.subject), pair,
          symptom_of(experiments.judge(), example, pair)};
}

std::vector<std::optional<Example>> try_edits(Experiments& experiments, const Split& split,
                                              std::span<const Edit> edits) {
  const std::vector<std::optional<Case>> made = split.tree.edited(edits);
  std::vector<Case> cases;
  for (const std::optional<Case>& one : made) {
    if (one) cases.push_back(*one);
  }
  std::vector<Example> tried =
      experiments.try_all(cases, split.pair.both(), options_for(split.symptom));
  std::vector<std::optional<Example>> examples(made.size());
  for (std::size_t at = 0, next = 0; next < tried.size(); ++at) {
    if (made[at]) examples[at] = std::move(tried[next++]);
  }
  return examples;
}

BatchOptions options_for(const Symptom& symptom) {
  const bool hangs = symptom.own == Status::timeout || symptom.other == Status::timeout;
  return {.patience = hangs ? patience_for_hangs : 1,
          .singly = failed(symptom.own) || failed(symptom.other)};
}

bool is_cure(const Symptom& symptom, const Example& healed, Pair pair) {
  const bool was_invalid = symptom.own != Status::ok && symptom.other != Status::ok;
  return together(healed.signature, pair.member, pair.witness) &&
         (healed.signature.status(pair.member) == Status::ok || was_invalid);
}

Match fit(const Experiments& experiments, const KnownCore& core, const Split& split) {
  const CoreRecord& record = core.record;
  const Case& subject = split.tree.subject();
  if (!record.confirmation.shows_at_once() || !separates(core.signature, split.pair)) {
    return Match::none;
  }
  const Match match = core.is_of(subject) ? Match::firm : core.pattern.match(split.tree);
  if (match == Match::none) return match;
  const Symptom known = symptom_of(experiments.judge(), record.smallest, split.pair);
  // In a program, a wrong value may become a refusal further out, as a zero that is divided by.
  const bool may_differ = split.tree.is_typed() && answered(known.own) && answered(known.other) &&
                          answered(split.symptom.own) && answered(split.symptom.other) &&
                          lasting_reason(known).empty();
  const bool is_alike = may_differ ||
                        (is_about_values(known) && is_about_values(split.symptom) &&
                         !is_elsewhere(known, split.symptom)) ||
                        persists(split.symptom, known);
  return is_alike && experiments.enters_no_class(subject, record.smallest.subject) ? match
                                                                                   : Match::none;
}

void heal(Experiments& experiments, std::span<Patient> patients) {
  std::vector<std::vector<Way>> ways;
  for (Patient& patient : patients) ways.push_back(ways_to_heal(experiments, patient));
  for (std::size_t round = 0; round < most_ways; ++round) {
    std::map<Pair, std::pair<std::vector<Case>, std::vector<std::size_t>>> by_pair;
    for (std::size_t index = 0; index < patients.size(); ++index) {
      if (patients[index].likeness == Likeness::cured || round >= ways[index].size()) continue;
      const Split& split = *patients[index].split;
      std::optional<Case> healed = split.tree.edited({&ways[index][round].edit, 1})[0];
      if (!healed) continue;
      auto& [cases, indices] = by_pair[split.pair];
      cases.push_back(std::move(*healed));
      indices.push_back(index);
    }
    for (const auto& [pair, batch] : by_pair) {
      const auto& [cases, indices] = batch;
      const BatchOptions options = options_for(patients[indices[0]].split->symptom);
      const std::vector<Example> examples = experiments.try_all(cases, pair.both(), options);
      for (std::size_t at = 0; at < examples.size(); ++at) {
        Patient& patient = patients[indices[at]];
        const Way& way = ways[indices[at]][round];
        const Example& healed = examples[at];
        const Symptom& symptom = patient.split->symptom;
        if (is_relief(experiments.judge(), symptom, healed, pair)) {
          patient.cure = way.core;
          patient.likeness = Likeness::cured;
        } else if (way.is_widest && separates(healed.signature, pair) &&
                   persists(symptom, symptom_of(experiments.judge(), healed, pair), true)) {
          patient.rest = healed;
        }
      }
    }
  }
}

CoreRef heal(Experiments& experiments, const Split& split, Cores cores) {
  Patient patient{&split, std::move(cores)};
  heal(experiments, {&patient, 1});
  return patient.cure;
}

bool all_repairs_cure(Experiments& experiments, const KnownCore& core, const Split& split) {
  // A literal in the place of a computed operand cures any fault within that, so more must agree.
  if (split.tree.is_typed() && core.pattern.match(split.tree) != Match::firm &&
      !has_same_words(symptom_of(experiments.judge(), core.record.smallest, split.pair),
                      split.symptom)) {
    return false;
  }
  bool is_cured = false;
  for (const Pattern::Repair& repair : core.pattern.repairs) {
    Edit sites = core.pattern.sites(split.tree, repair, Reach::near);
    if (sites.empty()) sites = core.pattern.sites(split.tree, repair, Reach::any);
    bool cures = false;
    bool fails = sites.empty() || split.tree.is_typed();
    for (const std::optional<Example>& healed : try_edits(experiments, split, ways_of(sites))) {
      cures |= healed && is_cure(split.symptom, *healed, split.pair);
      fails |= healed && separates(healed->signature, split.pair);
    }
    if (fails && !cures) return false;
    is_cured |= cures;
  }
  return is_cured;
}

}  // namespace outvote
