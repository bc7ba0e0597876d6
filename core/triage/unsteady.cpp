#include "core/triage/unsteady.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "core/findings/grouping.h"
#include "core/findings/pattern.h"
#include "core/model/core_record.h"
#include "core/model/dissent.h"
#include "core/model/stopwatch.h"
#include "core/triage/experiments.h"

namespace outvote {
namespace {

constexpr std::uint32_t confirmations = 3;
constexpr double prelude_seconds = 30;
/// A longer sequence has too many payloads to shrink with fresh processes for every try.
constexpr std::size_t most_steps_to_shrink = 8;

Case joined(const std::vector<Case>& prelude, const Case& subject) {
  std::vector<Step> steps;
  const auto add = [&](const Case& one) {
    for (std::size_t step = 0; step < one.step_count(); ++step) {
      steps.push_back({one.step(step).verb, Bytes(one.step(step).payload)});
    }
  };
  for (const Case& earlier : prelude) add(earlier);
  add(subject);
  return Case::sequence(std::move(steps));
}

class Comparison {
 public:
  Comparison(Experiments& experiments, std::size_t member, std::size_t witness)
      : experiments_(experiments), pair_{member, witness} {}

  /// Whether fresh processes of the two differ on `subject` after `prelude`.
  bool differ_after(std::vector<Case> prelude, const Case& subject) const {
    prelude.push_back(subject);
    experiments_.refresh(pair_);
    const auto runs = experiments_.transcripts(prelude, pair_);
    return differ(runs[0].back(), runs[1].back());
  }

  bool differ_on_last_step(const Case& sequence) const {
    experiments_.refresh(pair_);
    const auto runs = experiments_.transcripts({&sequence, 1}, pair_);
    return differ({runs[0][0].back()}, {runs[1][0].back()});
  }

 private:
  bool differ(const Transcript& own, const Transcript& other) const {
    const auto skips = [](const Answer& answer) { return answer.status == Status::skip; };
    return !skips(own.back()) && answered(other.back().status) && !experiments_.same(own, other);
  }

  Experiments& experiments_;
  MemberList pair_;
};

/// Returns whether it came to its end.
bool shorten(Experiments& experiments, const Comparison& comparison, std::vector<Case>& prelude,
             const Case& subject) {
  const Stopwatch watch;
  for (std::size_t length = std::bit_ceil(prelude.size()) / 2; length > 0; length /= 2) {
    for (std::size_t first = 0; first < prelude.size() && length < prelude.size();) {
      if (experiments.hurried() || watch.seconds() > prelude_seconds) return false;
      std::vector<Case> shorter = prelude;
      shorter.erase(shorter.begin() + first,
                    shorter.begin() + std::min(prelude.size(), first + length));
      if (comparison.differ_after(shorter, subject)) {
        prelude = std::move(shorter);
      } else {
        first += length;
      }
    }
  }
  return true;
}

/// A failure gives `member` a fresh process while the others keep their state. What it then lacks
/// is our doing, and nothing before the failure can matter to it.
void drop_up_to_last_failure(Experiments& experiments, std::size_t member,
                             std::vector<Case>& prelude) {
  experiments.refresh({member});
  const std::vector<Transcript> runs = experiments.transcripts(prelude, {member})[0];
  const auto last = std::find_if(runs.rbegin(), runs.rend(), [](const Transcript& run) {
    return std::ranges::any_of(run, failed, &Answer::status);
  });
  prelude.erase(prelude.begin(), prelude.begin() + (runs.rend() - last));
}

Example run_afresh(Experiments& experiments, const Case& sequence, std::size_t member) {
  experiments.refresh(experiments.everyone());
  return experiments.example_with(sequence, member,
                                  experiments.transcripts({&sequence, 1}, {member})[0][0]);
}

/// Checks whether `member` parts from `witness` on `subject` every time that `prelude` has run
/// before it, though not otherwise. If so, it finds the shortest such sequence.
std::optional<CoreRecord> examine_stateful(Experiments& experiments, std::vector<Case> prelude,
                                           const Case& subject, std::size_t member,
                                           std::size_t witness) {
  drop_up_to_last_failure(experiments, member, prelude);
  // Only where state is meant to be kept can the witness's loss of it make a difference.
  if (subject.is_sequence()) drop_up_to_last_failure(experiments, witness, prelude);
  const Comparison comparison(experiments, member, witness);
  const auto always_differ = [&] {
    for (std::uint32_t run = 0; run < confirmations; ++run) {
      if (!comparison.differ_after(prelude, subject)) return false;
    }
    return true;
  };
  if (prelude.empty() || !always_differ() || comparison.differ_after({}, subject)) {
    return std::nullopt;
  }
  const bool shortest = shorten(experiments, comparison, prelude, subject);
  if (!always_differ()) return std::nullopt;

  const Case sequence = joined(prelude, subject);
  Reduction reduction{.smallest = sequence, .minimal = shortest};
  if (!subject.is_sequence() && sequence.steps.size() <= most_steps_to_shrink) {
    Reduction smaller =
        experiments.reduce(sequence,
                           [&](std::span<const Case> candidates) {
                             const Case& candidate = candidates[0];
                             return std::vector{candidate.steps.size() > 1 &&
                                                comparison.differ_on_last_step(candidate)};
                           },
                           {});
    // The last step may have been cut down to a fault that needs no state.
    const Case last = Case::sequence({smaller.smallest.steps.back()});
    if (!comparison.differ_on_last_step(last)) reduction = std::move(smaller);
  }

  CoreRecord record{.smallest = run_afresh(experiments, reduction.smallest, member),
                    .original = run_afresh(experiments, sequence, member),
                    .confirmation = {Stability::stateful, confirmations, confirmations, {member}}};
  experiments.refresh({member, witness});
  if (!record.smallest.signature.divergent()) return std::nullopt;
  return name_unsteady(experiments, std::move(record), reduction);
}

/// A case that spoils its own next run shows it within this many.
constexpr std::size_t self_repeats = 16;

/// One that `member` agrees with in fresh processes, but did not when the case was met.
std::optional<std::size_t> changed_witness(const Signature& met, const Signature& fresh,
                                           std::size_t member) {
  for (const std::size_t other : participants(met)) {
    if (other != member && together(fresh, member, other) && answered(met.status(other)) &&
        !together(met, member, other)) {
      return other;
    }
  }
  return std::nullopt;
}

}  // namespace

MemberList changed_between(const Signature& before, const Signature& after) {
  const MemberList then = dissenters(before);
  const MemberList now = dissenters(after);
  MemberList changed;
  std::ranges::set_symmetric_difference(then, now, std::back_inserter(changed));
  std::erase_if(changed, [&](std::size_t member) {
    return abstains(before, member) || abstains(after, member);
  });
  return changed;
}

Cores UnsteadySearch::find(const MemberList& changed, const MemberList& among) {
  Cores found;
  for (const std::size_t member : changed) {
    if (CoreRef known = known_fault_of(member)) found.push_back(std::move(known));
  }
  if (!found.empty() && found.size() == changed.size()) return found;

  const Signature& met = queued_.stratum.signature;
  const MemberList cast = cast_of(met);
  experiments_.refresh(united(cast, changed));
  fresh_ = experiments_.ask(queued_.subject, experiments_.everyone(), retry_patience);
  MemberList seen;
  for (const CoreRef& core : found) seen = united(seen, core->inconsistent);
  const auto search = [&](std::size_t member) {
    if (contains(seen, member) || !contains(among, member)) return;
    seen = united(seen, {member});
    std::optional<CoreRecord> record = look_into(member);
    if (!record) return;
    if (experiments_.suspect_interrupt && experiments_.suspect_interrupt()) throw TriageStopped{};
    record->first_seen = queued_.seconds;
    if (CoreRef core = catalog_.admit(std::move(*record))) found.push_back(std::move(core));
  };
  for (const std::size_t member : changed.empty() ? dissenters(met) : changed) search(member);
  // The culprit may be in the largest camp, if that is small or the member has left it now.
  const bool small_camp = cast.size() == participants(met).size();
  for (const std::size_t member :
       united(dissenters(met), small_camp ? cast : dissenters(fresh_->signature))) {
    if (found.empty()) search(member);
  }
  return found;
}

CoreRef UnsteadySearch::known_fault_of(std::size_t member) const {
  const std::shared_ptr<const Cores> cores = catalog_.cores();
  for (const CoreRef& core : *cores) {
    if (!contains(core->inconsistent, member)) continue;
    const auto* text = std::get_if<TextPattern>(&core->pattern.form);
    const auto* needed = std::get_if<RulePattern>(&core->pattern.form);
    if (text != nullptr && text->match(queued_.subject.input) == Match::firm) return core;
    if (needed != nullptr &&
        std::ranges::includes(experiments_.describe(queued_.subject).rules, needed->rules)) {
      return core;
    }
  }
  return nullptr;
}

std::optional<CoreRecord> UnsteadySearch::look_into(std::size_t member) {
  const std::optional<std::size_t> witness =
      changed_witness(queued_.stratum.signature, fresh_->signature, member);
  std::optional<CoreRecord> record = witness ? explain_change(member, *witness) : std::nullopt;
  if (!record) record = examine_flaky(experiments_, queued_.subject, member, true, witness);
  if (!record && witness)
    record = examine_flaky(experiments_, queued_.subject, member, false, witness);
  return record;
}

std::optional<CoreRecord> UnsteadySearch::explain_change(std::size_t member, std::size_t witness) {
  const Case& subject = queued_.subject;
  // Between two members, it is the one whose own answer changes that is at fault.
  const auto first_change = [&](const std::vector<Case>& cases, std::size_t from) {
    experiments_.refresh({member});
    const Transcript fresh = experiments_.transcripts({&subject, 1}, {member})[0][0];
    experiments_.refresh({member});
    const std::vector<Transcript> runs = experiments_.transcripts(cases, {member})[0];
    const auto same = [&](const Transcript& run) { return experiments_.same(run, fresh); };
    return static_cast<std::size_t>(std::find_if_not(runs.begin() + from, runs.end(), same) -
                                    runs.begin());
  };
  std::vector<Case> replay = history_;
  replay.push_back(subject);
  for (auto [cases, from] : {std::pair(replay, history_.size()),
                             std::pair(std::vector(self_repeats, subject), std::size_t{0})}) {
    const std::size_t changed = first_change(cases, from);
    if (changed == cases.size()) continue;
    cases.resize(changed);
    if (auto found = examine_stateful(experiments_, cases, subject, member, witness)) return found;
  }
  experiments_.refresh({member});
  return std::nullopt;
}

CoreRecord name_unsteady(Experiments& experiments, CoreRecord record, const Reduction& reduction) {
  const Case& subject = record.smallest.subject;
  record.minimal = reduction.minimal;
  record.description = experiments.describe(subject);
  if (record.description.rules.empty() && record.original.subject.generator) {
    // Cut as text, it may be past its generator's telling; but it came from these.
    record.description.rules = experiments.describe(reduction.last_generated).rules;
  }
  const std::vector<std::string>& rules = record.description.rules;
  const bool by_rules = subject.generator && reduction.leeway.empty() && !rules.empty();
  record.id =
      unsteady_id(record, experiments.members(),
                  by_rules ? rules : std::vector{skeleton_of(subject.input, reduction.leeway)});
  // What goes wrong after other cases does so on the last step.
  const bool stateful = record.confirmation.stability == Stability::stateful;
  const Pattern pattern = by_rules ? Pattern{RulePattern{rules}}
                          : stateful
                              ? Pattern{TextPattern::of(subject.steps.back().payload)}
                              : Pattern{TextPattern::of(subject.input, reduction.leeway).spread()};
  record.trigger = Trigger{.pattern = encode(pattern)};
  return record;
}

}  // namespace outvote
