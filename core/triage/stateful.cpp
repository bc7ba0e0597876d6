#include "core/triage/stateful.h"

#include <algorithm>
#include <bit>

#include "core/model/stopwatch.h"
#include "core/triage/unsteady_name.h"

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

}  // namespace

std::optional<Cause> examine_stateful(Experiments& experiments, std::vector<Case> prelude,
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

  Cause cause{.smallest = run_afresh(experiments, reduction.smallest, member),
              .original = run_afresh(experiments, sequence, member),
              .confirmation = {Stability::stateful, confirmations, confirmations, {member}}};
  experiments.refresh({member, witness});
  if (!cause.smallest.signature.divergent()) return std::nullopt;
  return name_unsteady(experiments, std::move(cause), reduction);
}

}  // namespace outvote
