#include "oracle/baseline/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/store/examples.h"
#include "core/store/reviews.h"
#include "oracle/baseline/hidden.h"
#include "oracle/process/signals.h"
#include "oracle/spec/scoring.h"
#include "voting/register/fix_evidence.h"
#include "voting/rulings/variants.h"
#include "voting/scoring/regression.h"

namespace outvote {
namespace {

constexpr std::size_t most_cases = 4096;
constexpr std::size_t most_bytes = std::size_t{16} << 20;
constexpr std::uint32_t least_confirming_tries = 3;

std::size_t member_for(const BaselineBuild& build, const RunInfo& run) {
  const std::optional<std::size_t> member = find_member(run.members, build.swap().name);
  if (!member)
    throw Error(fmt::format("--baseline: {} took no part in the run", build.swap().name));
  return *member;
}

}  // namespace

BaselineComparison::BaselineComparison(const Spec& spec, const std::vector<Swap>& swaps)
    : spec_(spec) {
  for (const Swap& swap : swaps) builds_.emplace_back(spec.panel(), swap);
}

void BaselineComparison::observe(const Case& subject, const Signature& signature) {
  if (builds_.empty() || !signature.divergent()) return;
  const std::uint64_t hash = hash_bytes(subject.input);
  const std::scoped_lock lock(mutex_);
  const auto is_full = [&] { return kept_.size() > most_cases || kept_bytes_ > most_bytes; };
  if (kept_.contains(hash) || (kept_.size() == most_cases && hash > kept_.rbegin()->first)) return;
  kept_.emplace(hash, subject);
  kept_bytes_ += subject.input.size() + subject.choices.size();
  while (is_full()) {
    const Case dropped = std::move(kept_.extract(std::prev(kept_.end())).mapped());
    kept_bytes_ -= dropped.input.size() + dropped.choices.size();
  }
}

void BaselineComparison::find_hidden(const LivePanel& live, const Generators& generators,
                                     const TriageSettings& settings, Store& store, RunId run) {
  if (builds_.empty()) return;
  const RunRecord record = load_record(store, run);
  std::vector<Case> cases;
  cases.reserve(record.samples.size() + kept_.size());
  for (const Sample& sample : record.samples) cases.push_back(sample.example.subject);
  for (const auto& [hash, subject] : kept_) cases.push_back(subject);
  const Rulebook rulebook = spec_.rulebook(*live.judge, live.members);
  for (BaselineBuild& build : builds_) {
    const HiddenSearch search{live,     rulebook, generators,
                              settings, build,    member_for(build, record.run)};
    store_hidden_regressions(search, cases, store, run);
  }
}

void BaselineComparison::store_answers(Store& store, RunId run) {
  if (builds_.empty()) return;
  const Scorecard card = score_run(store, run, spec_);
  const std::unique_ptr<Judge> judge = spec_.judge_for(card.run.members);
  std::vector<Finding> cores;
  for (const Finding& finding : card.findings) {
    std::ranges::move(cores_of(finding), std::back_inserter(cores));
  }
  std::vector<Case> cases;
  cases.reserve(cores.size());
  for (const Finding& core : cores) cases.push_back(deciding_part(core.vote.example));

  for (BaselineBuild& build : builds_) {
    const std::size_t member = member_for(build, card.run);
    std::vector<Answer> answers = build.ask(cases);
    std::vector<BaselineAnswer> stored;
    std::set<std::string> inputs;
    for (std::size_t index = 0; index < cores.size(); ++index) {
      const Finding& core = cores[index];
      if (!inputs.insert(id_of_input(cases[index])).second) continue;
      // Where the builds differ, neither chance nor what ran before may be behind it.
      if (!same_but_for_masks(*judge, answers[index].view(),
                              core.vote.example.answers[member].view()) ||
          contains(core.confirmation.inconsistent, member)) {
        const std::uint32_t tries = std::max(least_confirming_tries, tries_for(core.confirmation));
        answers[index] = build.ask_repeatedly(cases[index], tries);
      }
      stored.push_back({member, id_of_input(cases[index]), std::move(answers[index])});
    }
    save_baseline(store, run, {member, build.swap().build, build.version()}, stored);
  }
  store.commit();
}

}  // namespace outvote
