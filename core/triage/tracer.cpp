#include "core/triage/tracer.h"

#include <utility>

#include "core/findings/grouping.h"
#include "core/model/crash.h"
#include "core/model/dissent.h"
#include "core/triage/confirm.h"
#include "core/triage/counted.h"
#include "core/triage/healing.h"
#include "core/triage/neighbours.h"

namespace outvote {
namespace {

// A reduction slides when it trades the fault that a case has for another that is easier to reach.
// A common fault would then hide every rare one of the same member.

/// Whether a case, as `structure`, is seen to hold the core's trigger: it matches, and if the core
/// has a repair, that cures it.
bool shows_trigger(Experiments& experiments, const Split& split, const Structure& structure,
                   const CoreRef& core) {
  const Match match = structure.match(core->pattern);
  if (core->pattern.is_tree()) return match == Match::firm;
  return match != Match::none &&
         (core->pattern.cured_by_refusal || !heal(experiments, split, {core}).cures.empty());
}

/// Keeps the probe's reductions of `split` out of those of the `known` triggers that it does not
/// show. `split` must outlive the probe.
void guard_against_sliding(Probe& probe, const Split& split, const Cores& known) {
  Experiments& experiments = probe.experiments();
  const std::unique_ptr<Structure> start = make_structure(split.subject, experiments);
  Cores trees;
  Cores absent;  // Not even the bytes that their repair touches are there.
  Cores unmatched;
  Cores uncured;
  for (const CoreRef& core : known) {
    if (core->pattern.is_tree()) {
      trees.push_back(core);
    } else if (!core->pattern.cured_by_refusal && start->match(core->pattern) == Match::none) {
      absent.push_back(core);
    } else if (!shows_trigger(experiments, split, *start, core)) {
      (start->match(core->pattern) == Match::firm ? uncured : unmatched).push_back(core);
    }
  }
  // A tree may compute what a trigger needs, so there each step is judged by itself.
  probe.enters = [&experiments, trees](const Case& from, const Case& to) {
    if (trees.empty()) return false;
    const std::unique_ptr<Structure> before = make_structure(from, experiments);
    const std::unique_ptr<Structure> after = make_structure(to, experiments);
    return std::ranges::any_of(trees, [&](const CoreRef& core) {
      return after->match(core->pattern) == Match::firm &&
             before->match(core->pattern) != Match::firm;
    });
  };
  if (absent.empty() && unmatched.empty() && uncured.empty()) return;
  probe.bars = [&experiments, &split, absent, unmatched, uncured](const Case& candidate) {
    const std::unique_ptr<Structure> structure = make_structure(candidate, experiments);
    const auto matches = [&](const CoreRef& core) {
      return structure->match(core->pattern) == Match::firm;
    };
    const auto cures = [&](const CoreRef& core) {
      return matches(core) &&
             shows_trigger(experiments, {candidate, split.pair, split.contrast}, *structure, core);
    };
    const auto begins = [&](const CoreRef& core) {
      return structure->match(core->pattern) != Match::none;
    };
    return std::ranges::any_of(absent, begins) || std::ranges::any_of(unmatched, matches) ||
           std::ranges::any_of(uncured, cures);
  };
}

/// So many causes are looked for behind one pair's difference on one case.
constexpr int most_rounds = 8;
/// A generated case has many like it, so no more time than this goes into a second cause in one.
constexpr double seconds_for_further_causes = 1;
/// A reduction that slides to another cause is made again, with that one barred.
constexpr int most_attempts = 3;
/// A core's neighbours are traced, and theirs, but no further.
constexpr std::size_t most_depth = 2;

bool fails(const Split& split) {
  return failed(split.contrast.own.status) || failed(split.contrast.other.status);
}

void add_new(Cores& cores, const CoreRef& core) {
  if (std::ranges::count(cores, core) == 0) cores.push_back(core);
}

}  // namespace

Cores Tracer::matching(const Split& split) const {
  const std::unique_ptr<Structure> structure = make_structure(split.subject, experiments_);
  const std::shared_ptr<const Cores> known = catalog_.cores();
  Cores cores;
  std::ranges::copy_if(*known, std::back_inserter(cores), [&](const CoreRef& core) {
    return separates(core->signature, split.pair) &&
           structure->match(core->pattern) == Match::firm &&
           could_explain(*core, split, experiments_.judge());
  });
  return cores;
}

CoreRef Tracer::repaired_by(const Split& split) const {
  const std::unique_ptr<Structure> structure = make_structure(split.subject, experiments_);
  const std::shared_ptr<const Cores> known = catalog_.cores();
  const auto found = std::ranges::find_if(*known, [&](const CoreRef& core) {
    return !core->pattern.cured_by_refusal && could_explain(*core, split, experiments_.judge()) &&
           core->signature.status(split.pair.member) == split.contrast.own.status &&
           core->signature.status(split.pair.witness) == split.contrast.other.status &&
           structure->match(core->pattern) == Match::loose &&
           !heal(experiments_, split, {core}).cures.empty();
  });
  return found == known->end() ? nullptr : *found;
}

Cores Tracer::trace(const Example& met, Pair pair) {
  const Split whole = split_of(met, pair);
  const std::unique_ptr<Structure> structure = make_structure(met.subject, experiments_);
  Cores credited;
  const auto is_met = [&](const Split& split) { return split.subject.input == met.subject.input; };
  const auto is_usable = [&](const std::optional<Split>& healed) {
    return healed && experiments_.stays_in_language(met.subject, healed->subject) &&
           experiments_.valid(healed->subject);
  };
  // Healing can bring in a trigger that the case never held.
  const auto credit = [&](const Cores& cores, const Split& source) {
    for (const CoreRef& core : cores) {
      if (is_met(source) || structure->match(core->pattern) != Match::none) add_new(credited, core);
    }
  };
  const Stopwatch watch;
  std::optional<Split> rest = whole;
  for (int round = 0; rest && round < most_rounds; ++round) {
    if (round > 0 || care_ != Care::thorough || depth_ > 0) {
      Healing healing = heal(experiments_, *rest, matching(*rest));
      credit(healing.cures, *rest);
      if (!healing.cures.empty()) break;
      if (is_usable(healing.rest)) rest = std::move(healing.rest);
      if (const CoreRef core = care_ == Care::quick && depth_ == 0 ? repaired_by(*rest) : nullptr) {
        credit({core}, *rest);
        break;
      }
    }
    const bool slow = care_ == Care::quick && watch.seconds() > seconds_for_further_causes;
    if (!credited.empty() && (slow || experiments_.hurried())) break;
    const Cores found = isolate(*rest, is_met(*rest) ? met : experiments_.ask(rest->subject));
    const std::size_t before = credited.size();
    credit(found, *rest);
    if (credited.size() == before) break;
    rest = heal(experiments_, *rest, found).rest;
    if (!is_usable(rest)) break;
  }
  const bool strayed = credited.empty() && rest && !is_met(*rest);
  return strayed ? isolate(whole, met) : credited;
}

Cores Tracer::isolate(const Split& split, const Example& original) {
  has_reduced_ = true;
  check_steady(experiments_, split.subject, split.pair, split.contrast);
  const std::unique_ptr<Structure> structure = make_structure(split.subject, experiments_);
  Cores found;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    Cores known = *catalog_.cores();
    std::erase_if(known, [&](const CoreRef& core) {
      return !could_explain(*core, split, experiments_.judge());
    });
    Probe probe(experiments_, split.pair, split.subject, split.contrast);
    // A wrong value inside may be what makes it crash, but that crash is worth a finding too.
    probe.pinned = probe.symptom().has(Status::crash) && known.empty();
    guard_against_sliding(probe, split, known);
    const Reduction reduction = structure->reduce(probe);
    if (depth_ == 0) smallest_ = reduction.smallest;
    found = identify(reduction, probe, original);
    const auto may_have_slid_to = [&](const CoreRef& core) {
      return std::ranges::count(known, core) == 0 &&
             could_explain(*core, split, experiments_.judge()) &&
             !shows_trigger(experiments_, split, *structure, core);
    };
    if (!reduction.minimal || probe.dear() || std::ranges::none_of(found, may_have_slid_to)) break;
  }
  return found;
}

Cores Tracer::recognise(const Split& cut, bool minimal, const Symptom& symptom) const {
  Cores alike = matching(cut);
  for (const CoreRef& core : alike) {
    if (core->example.subject.input == cut.subject.input) return {core};
  }
  // What is half reduced differs from every core, which is no sign of another cause.
  if (care_ == Care::thorough && depth_ == 0 && minimal && !experiments_.hurried()) return {};
  std::erase_if(alike, [&](const CoreRef& core) {
    return !Symptom(experiments_.judge(), core->example, cut.pair).persists_in(symptom);
  });
  return heal(experiments_, cut, alike).cures;
}

Cores Tracer::identify(const Reduction& reduction, const Probe& reducing, const Example& original) {
  const Pair pair = reducing.pair();
  const Case& smallest = reduction.smallest;
  const Split cut{smallest, pair,
                  experiments_.compare({&smallest, 1}, pair, options_for(reducing.symptom()))[0]};
  if (!cut.contrast.differ) throw NotRepeated{};

  if (Cores known = recognise(cut, reduction.minimal, reducing.symptom()); !known.empty())
    return known;
  const auto is_seen = [&](const CoreRef& core) {
    return could_explain(*core, cut, experiments_.judge());
  };
  if (experiments_.hurried() && (depth_ > 0 || std::ranges::any_of(*catalog_.cores(), is_seen))) {
    throw Postponed{};
  }

  if (Cores cores = trace_against_leading_camp(cut, original); !cores.empty()) return cores;
  return establish(cut, reduction.minimal, reducing, original);
}

Cores Tracer::trace_against_leading_camp(const Split& cut, const Example& original) {
  if (fails(cut) || retracings_ > 0 || experiments_.hurried()) return {};
  const Example vote = experiments_.ask(cut.subject);
  const std::vector<MemberList> camps = camps_of(vote.signature);
  if (!has_lead(camps) || !separates(vote.signature, cut.pair)) return {};
  const std::size_t soundest = experiments_.soundest(camps[0]);
  if (contains(cut.pair.both(), soundest)) return {};
  Cores cores;
  const Counted retracing(retracings_);
  for (const std::size_t member : cut.pair.both()) {
    if (contains(camps[0], member)) continue;
    for (const CoreRef& core : isolate(split_of(vote, {member, soundest}), original))
      add_new(cores, core);
  }
  return cores;
}

Cores Tracer::establish(const Split& cut, bool minimal, const Probe& reducing,
                        const Example& original) {
  const std::vector<Member>& members = experiments_.members();
  const Judge& judge = experiments_.judge();
  Probe probe(experiments_, cut.pair, cut.subject, cut.contrast);
  probe.bars = reducing.bars;
  probe.enters = reducing.enters;
  Cores known;
  probe.is_known = [&](const Case& core) {
    known = recognise({core, cut.pair, probe.compare({&core, 1})[0]}, minimal, probe.symptom());
    return !known.empty();
  };
  const Generalisation general = minimal
                                     ? make_structure(cut.subject, experiments_)->generalise(probe)
                                     : Generalisation{.core = cut.subject};
  if (!known.empty()) return known;
  CoreRecord record{.smallest = typical_example(probe, general.core, general.alike),
                    .original = original,
                    .minimal = minimal,
                    .first_seen = seconds_,
                    .trigger = Trigger{general.text, general.place, encode(general.pattern)}};
  if (!separates(record.smallest.signature, cut.pair)) throw NotRepeated{};

  Neighbours neighbours = vote_on_neighbours(probe, record.smallest.subject, general.near_misses);
  if (!minimal) {
    record.set_aside = find_deciding_strays(probe, record.smallest, neighbours);
    // A crash or a hang is its owner's whatever else the case holds.
    if (!record.set_aside.empty() && !fails(cut)) throw Postponed{};
    std::erase_if(record.set_aside, [&](std::size_t member) {
      return !contains(dissenters(record.smallest.signature), member);
    });
  } else if (depth_ < most_depth) {
    record.set_aside = find_set_aside(
        probe, record.smallest, neighbours,
        [this](const Example& example, Pair pair) { return trace_aside(example, pair); });
  }
  // Trees with one trigger differ only in what the grammar needs around it.
  const bool is_tree = general.pattern.is_tree();
  const Bytes form = is_tree ? general.text + crash_message(cut.contrast.own.view())
                             : record.smallest.subject.input;
  if (CoreRef same = catalog_.find(core_id(record, form, members, judge))) return {std::move(same)};

  confirm(experiments_, cut.pair, record);
  record.id = core_id(record, form, members, judge);
  record.trigger->near_miss = find_near_miss(experiments_, neighbours, record.set_aside);
  record.description = experiments_.describe(record.smallest.subject);
  if (minimal && !catalog_.has_finding(finding_id(record, members, judge)))
    polish(record, probe, is_tree);
  // The cuts of a case that is half reduced mostly hold its own cause, and would list it again.
  const auto is_news = [&](const Example& cut) { return minimal && cut.signature.divergent(); };
  std::ranges::copy_if(neighbours.cuts, std::back_inserter(met_), is_news);
  std::ranges::copy_if(neighbours.near_misses, std::back_inserter(met_), is_news);
  CoreRef added = catalog_.admit(std::move(record));
  return added ? Cores{std::move(added)} : Cores();
}

Cores Tracer::trace_aside(const Example& example, Pair pair) {
  if (!experiments_.valid(example.subject)) return {};
  const Counted aside(depth_);
  try {
    return trace(example, pair);
  } catch (const NotRepeated&) {
    return {};
  }
}

void Tracer::polish(CoreRecord& record, Probe& probe, bool keep_answers) {
  if (!record.smallest.subject.generator || !experiments_.cuts_text()) return;
  const Signature& signature = record.smallest.signature;
  const MemberList cast = united(cast_of(signature), probe.pair().both());
  const auto keeps_vote = [&](std::span<const Case> candidates) {
    std::vector<bool> passed = probe.test()(candidates);
    for (std::size_t i = 0; i < passed.size(); ++i) {
      const AnswerView before = record.smallest.answers[probe.pair().member].view();
      passed[i] =
          passed[i] &&
          (!keep_answers || experiments_.judge().same(
                                before, probe.compare(candidates.subspan(i, 1))[0].own.view())) &&
          same_among(signature, experiments_.ask(candidates[i], cast).signature, cast);
      if (passed[i]) passed.resize(i + 1);
    }
    return passed;
  };
  CoreRecord polished = record;
  polished.smallest =
      experiments_.ask(experiments_.reduce(record.smallest.subject, keeps_vote, {}).smallest);
  if (!same_among(signature, polished.smallest.signature, experiments_.everyone())) return;
  confirm(experiments_, probe.pair(), polished);
  polished.description.rendering = experiments_.describe(polished.smallest.subject).rendering;
  record = std::move(polished);
}

}  // namespace outvote
