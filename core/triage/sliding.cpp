#include "core/triage/sliding.h"

namespace outvote {

bool shows_trigger(Experiments& experiments, const Split& split, const Structure& structure,
                   const CoreRef& core) {
  const Match match = structure.match(core->pattern);
  if (core->pattern.is_tree()) return match == Match::firm;
  return match != Match::none &&
         (core->pattern.cured_by_refusal || !heal(experiments, split, {core}).cures.empty());
}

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

}  // namespace outvote
