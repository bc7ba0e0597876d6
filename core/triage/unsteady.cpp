#include "core/triage/unsteady.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/findings/grouping.h"

namespace outvote {
namespace {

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

/// Whether fresh processes of the pair differ on `subject` after `prelude`: on any of its steps, or
/// with `last_step` on that alone.
bool differ_after(Experiments& experiments, Pair pair, std::vector<Case> prelude,
                  const Case& subject, bool last_step = false) {
  prelude.push_back(subject);
  experiments.refresh(pair.both());
  const Transcript own = experiments.transcripts(prelude, pair.member).back();
  const Transcript other = experiments.transcripts(prelude, pair.witness).back();
  return own.back().status != Status::skip && answered(other.back().status) &&
         !(last_step ? experiments.same({own.back()}, {other.back()})
                     : experiments.same(own, other));
}

/// Returns whether it came to its end.
bool shorten(Experiments& experiments, Pair pair, std::vector<Case>& prelude, const Case& subject) {
  for (std::size_t length = std::bit_ceil(prelude.size()) / 2; length > 0; length /= 2) {
    for (std::size_t first = 0; first < prelude.size() && length < prelude.size();) {
      if (experiments.spent()) return false;
      std::vector<Case> shorter = prelude;
      shorter.erase(shorter.begin() + first,
                    shorter.begin() + std::min(prelude.size(), first + length));
      if (differ_after(experiments, pair, shorter, subject)) {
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
  const std::vector<Transcript> runs = experiments.transcripts(prelude, member);
  const auto last = std::find_if(runs.rbegin(), runs.rend(), [](const Transcript& run) {
    return std::ranges::any_of(run, failed, &Answer::status);
  });
  prelude.erase(prelude.begin(), prelude.begin() + (runs.rend() - last));
}

Example run_afresh(Experiments& experiments, const Case& sequence, std::size_t member) {
  experiments.refresh(experiments.everyone());
  return experiments.example_with(sequence, member,
                                  experiments.transcripts({&sequence, 1}, member)[0]);
}

/// Checks whether the member parts from the witness on `subject` every time that `prelude` has run
/// before it, though not otherwise. If so, it finds the shortest such sequence.
std::optional<CoreRecord> examine_stateful(Experiments& experiments, std::vector<Case> prelude,
                                           const Case& subject, Pair pair) {
  const auto [member, witness] = pair;
  drop_up_to_last_failure(experiments, member, prelude);
  // Only where state is meant to be kept can the witness's loss of it make a difference.
  if (subject.is_sequence()) drop_up_to_last_failure(experiments, witness, prelude);
  const auto always_differ = [&] {
    for (std::uint32_t run = 0; run < confirming_processes; ++run) {
      if (!differ_after(experiments, pair, prelude, subject)) return false;
    }
    return true;
  };
  if (prelude.empty() || !always_differ() || differ_after(experiments, pair, {}, subject)) {
    return std::nullopt;
  }
  const bool shortest = shorten(experiments, pair, prelude, subject);
  if (!always_differ()) return std::nullopt;

  const Case sequence = joined(prelude, subject);
  Reduction reduction{.smallest = sequence, .minimal = shortest};
  if (!subject.is_sequence() && shortest) {
    const auto shows = [&](const Case& one) {
      return differ_after(experiments, pair, {}, one, true);
    };
    Reduction smaller = experiments.reduce(sequence, [&](std::span<const Case> candidates) {
      return std::vector{candidates[0].steps.size() > 1 && shows(candidates[0])};
    });
    // The last step may have been cut down to a fault that needs no state.
    const Case last = Case::sequence({smaller.smallest.steps.back()});
    if (!shows(last)) reduction = std::move(smaller);
  }

  CoreRecord record{
      .smallest = run_afresh(experiments, reduction.smallest, member),
      .original = run_afresh(experiments, sequence, member),
      .confirmation = {Stability::stateful, confirming_processes, confirming_processes, {member}}};
  experiments.refresh(pair.both());
  if (!record.smallest.signature.divergent()) return std::nullopt;
  return name_unsteady(experiments, std::move(record), reduction);
}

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

CoreRef known_fault_of(const Cores& cores, const InputTree& tree, std::size_t member) {
  const auto known = std::ranges::find_if(cores, [&](const CoreRef& core) {
    // One that fails on the empty input may fail on any.
    return contains(core->record.confirmation.inconsistent, member) &&
           (core->record.smallest.subject.input.empty() ||
            core->pattern.match(tree) == Match::firm);
  });
  return known == cores.end() ? nullptr : *known;
}

/// Looks for earlier cases that make `pair.member` answer otherwise than it does when fresh: those
/// of `history`, or else the case itself again and again.
std::optional<CoreRecord> find_state(Experiments& experiments, std::vector<Case> history,
                                     const Case& subject, Pair pair) {
  const auto run_fresh = [&](std::span<const Case> cases) {
    experiments.refresh({pair.member});
    return experiments.transcripts(cases, pair.member);
  };
  history.push_back(subject);
  for (auto [cases, from] : {std::pair(history, history.size() - 1),
                             std::pair(std::vector(fresh_runs, subject), std::size_t{0})}) {
    // Between two members, it is the one whose own answer changes that is at fault.
    const Transcript fresh = run_fresh({&subject, 1})[0];
    const std::vector<Transcript> runs = run_fresh(cases);
    const auto same = [&](const Transcript& run) { return experiments.same(run, fresh); };
    const auto changed = std::find_if_not(runs.begin() + from, runs.end(), same);
    if (changed == runs.end()) continue;
    cases.resize(changed - runs.begin());
    if (auto found = examine_stateful(experiments, cases, subject, pair)) return found;
  }
  experiments.refresh({pair.member});
  return std::nullopt;
}

}  // namespace

Unsteadiness find_unsteady(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                           const std::vector<Case>& history, const MemberList& changed, Pair pair) {
  const Example& met = *queued.example;
  std::array order{pair.member, pair.witness};
  if (changed == MemberList{pair.witness}) std::ranges::reverse(order);
  for (const std::size_t member : order) {
    if (!changed.empty() && !contains(changed, member)) continue;
    if (CoreRef known = known_fault_of(*catalog.cores(), experiments.tree_of(met.subject), member))
      return {{std::move(known)}};
  }
  experiments.refresh(united(cast_of(met.signature), pair.both()));
  Unsteadiness result{{}, experiments.ask(met.subject, experiments.everyone(), retry_patience)};
  for (const std::size_t member : order) {
    experiments.renew_budget();
    const auto witness = changed_witness(met.signature, result.fresh->signature, member);
    std::optional<CoreRecord> record;
    if (witness && experiments.panel().roster[member].keeps_state)
      record = find_state(experiments, history, met.subject, {member, *witness});
    if (!record) record = examine_flaky(experiments, met.subject, member, true, witness);
    if (!record && witness)
      record = examine_flaky(experiments, met.subject, member, false, witness);
    if (!record) continue;
    if (experiments.suspect_interrupt && experiments.suspect_interrupt()) throw TriageStopped{};
    record->first_seen = queued.seconds;
    result.found = catalog.admit(std::move(*record));
    if (result.found.core) break;
  }
  return result;
}

CoreRecord name_unsteady(Experiments& experiments, CoreRecord record, const Reduction& reduction) {
  const Case& subject = record.smallest.subject;
  record.minimal = reduction.minimal;
  record.description = experiments.describe(subject);
  if (record.description.rules.empty() && record.original.subject.generator) {
    // Cut as text, it may be past its generator's telling; but it came from these.
    record.description.rules = experiments.describe(reduction.last_generated).rules;
  }
  const MemberList& inconsistent = record.confirmation.inconsistent;
  const bool stateful = record.confirmation.stability == Stability::stateful;
  // What goes wrong after other cases does so on the last step.
  const InputTree tree =
      experiments.tree_of(stateful ? Case::of(subject.steps.back().payload) : subject);
  const bool by_rules = tree.branches()[0].maker != nullptr && !record.description.rules.empty();
  record.owner = inconsistent[0];
  // One such fault may show as a crash in one run and as a wrong value in the next.
  record.id = id_of({experiments.panel().members[inconsistent[0]].name,
                     to_string(record.confirmation.stability),
                     by_rules ? fmt::format("{}", fmt::join(record.description.rules, " "))
                              : skeleton_of(subject.input)});
  record.trigger = Trigger{.pattern = encode(Pattern::spread(tree))};
  return record;
}

}  // namespace outvote
