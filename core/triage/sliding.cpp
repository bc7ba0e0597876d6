#include "core/triage/sliding.h"

namespace outvote {
namespace {

bool is_tree(const CoreRef& core) {
  return std::holds_alternative<TreePattern>(core->pattern.form);
}

std::unique_ptr<Specimen> specimen_of(const Experiments& experiments, const Case& subject) {
  return make_specimen(subject, experiments.generators(), experiments.settings());
}

}  // namespace

bool shows_trigger(Experiments& experiments, const Split& split, const Specimen& specimen,
                   const CoreRef& core) {
  const Match match = specimen.match(core->pattern);
  if (is_tree(core)) return match == Match::firm;
  return match != Match::none &&
         (core->pattern.cured_by_refusal || !heal(experiments, split, {core}).cures.empty());
}

void guard_against_sliding(Probe& probe, const Split& split, const Cores& known) {
  Experiments& experiments = probe.experiments();
  const std::unique_ptr<Specimen> start = specimen_of(experiments, split.subject);
  Cores trees;
  Cores absent;  // Not even the bytes that their repair touches are there.
  Cores unmatched;
  Cores uncured;
  for (const CoreRef& core : known) {
    if (is_tree(core)) {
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
    const std::unique_ptr<Specimen> before = specimen_of(experiments, from);
    const std::unique_ptr<Specimen> after = specimen_of(experiments, to);
    return std::ranges::any_of(trees, [&](const CoreRef& core) {
      return after->match(core->pattern) == Match::firm &&
             before->match(core->pattern) != Match::firm;
    });
  };
  if (absent.empty() && unmatched.empty() && uncured.empty()) return;
  probe.bars = [&experiments, &split, absent, unmatched, uncured](const Case& candidate) {
    const std::unique_ptr<Specimen> specimen = specimen_of(experiments, candidate);
    const auto matches = [&](const CoreRef& core) {
      return specimen->match(core->pattern) == Match::firm;
    };
    const auto cures = [&](const CoreRef& core) {
      return matches(core) &&
             shows_trigger(experiments, {candidate, split.pair, split.contrast}, *specimen, core);
    };
    const auto begins = [&](const CoreRef& core) {
      return specimen->match(core->pattern) != Match::none;
    };
    return std::ranges::any_of(absent, begins) || std::ranges::any_of(unmatched, matches) ||
           std::ranges::any_of(uncured, cures);
  };
}

}  // namespace outvote
