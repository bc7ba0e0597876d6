#include "oracle/check/check.h"

#include <algorithm>
#include <functional>
#include <future>

#include "core/model/error.h"
#include "oracle/check/probes.h"
#include "oracle/inputs/sources.h"
#include "oracle/process/process.h"
#include "transports/service/pool.h"
#include "voting/judge.h"

namespace outvote {
namespace {

using Level = Remark::Level;

constexpr std::uint64_t most_samples = 6;

/// The first cases of any campaign: the corpus, as far as it goes.
std::vector<Case> draw_samples(const PanelConfig& panel) {
  const Inputs inputs = load_inputs(panel);
  std::vector<Case> samples(std::min(most_samples, inputs.size().value_or(most_samples)));
  for (std::size_t index = 0; index < samples.size(); ++index) {
    inputs.make(/*seed=*/0, index, samples[index]);
  }
  if (samples.empty()) samples.push_back(Case::of("a"));
  return samples;
}

/// Probes all at once. One that cannot be started again is left out from then on.
void probe_each(std::span<Candidate> panel, const std::function<void(std::size_t)>& probe) {
  const auto guarded = [&](std::size_t member) {
    try {
      probe(member);
    } catch (const LaunchError& error) {
      panel[member].remark({Level::problem, "cannot start again", error.what(),
                            "A run starts it many times, and several at once. Look for a lock, a "
                            "port or a file that the first process leaves behind."});
    }
  };
  std::vector<std::future<void>> work;
  work.reserve(panel.size());
  for (std::size_t member = 0; member < panel.size(); ++member) {
    work.push_back(std::async(std::launch::async, guarded, member));
  }
  for (std::future<void>& each : work) each.get();
  stop_if_interrupted();
}

}  // namespace

std::vector<Candidate> check_adapters(const PanelConfig& panel) {
  ServicePool services(warn);
  std::vector<Candidate> candidates;
  std::vector<Member> members;
  for (const PanelEntry& entry : panel.implementations) {
    candidates.push_back({&entry, services.launcher(entry.transport, entry.needs)});
    members.push_back(entry.member);
  }
  const auto judge = make_judge(members, panel.compare, vote_policy(panel, members));
  const std::vector<Case> samples = draw_samples(panel);
  // Nobody has promised to survive a damaged input where none is ever mutated, nor a lone `run`
  // where every case is a sequence.
  const bool expected = panel.inputs.mutate && panel.inputs.valid == TextForm::bytes &&
                        !std::ranges::all_of(samples, &Case::is_sequence);

  probe_each(candidates, [&](std::size_t member) { probe_protocol(candidates[member], samples); });
  const std::vector<Spot> spots = choose_spots(samples, candidates);
  std::vector<std::vector<SpotAnswers>> answers(candidates.size());
  probe_each(candidates, [&](std::size_t member) {
    Candidate& candidate = candidates[member];
    if (!candidate.instance) return;
    probe_steadiness(candidate, samples, *judge);
    // These probes would damage the form that holds a case's parts, as no run does.
    if (panel.inputs.parts.empty()) {
      if (candidate.steady) answers[member] = probe_bytes(candidate, spots, expected);
      probe_sizes(candidate, spots.front().head, expected);
    }
    candidate.instance.reset();
  });
  compare_bytes(candidates, spots, answers, *judge);
  return candidates;
}

}  // namespace outvote
