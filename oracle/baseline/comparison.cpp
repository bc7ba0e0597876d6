#include "oracle/baseline/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/findings/pattern.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/secrets/secrets.h"
#include "core/store/cores.h"
#include "core/store/examples.h"
#include "core/store/reviews.h"
#include "core/store/runs.h"
#include "core/triage/confirm.h"
#include "core/triage/settings.h"
#include "oracle/baseline/build.h"
#include "oracle/process/process.h"
#include "oracle/process/step_timer.h"
#include "oracle/spec/scoring.h"
#include "voting/register/fix_evidence.h"
#include "voting/rulings/rulebook.h"
#include "voting/rulings/variants.h"
#include "voting/scoring/regression.h"

namespace outvote {
namespace {

struct HiddenSearch {
  const LivePanel& live;
  const Rulebook& rulebook;
  const Generators& generators;
  const TriageSettings& settings;
  BaselineBuild& build;
  std::size_t member;  ///< Whose earlier build it is.
};

constexpr double most_seconds = 30;
constexpr std::size_t batch_size = 64;
/// One fails the gate, and most of the others would be the same fault again.
constexpr std::size_t most_reductions = 4;

class HiddenFinder {
 public:
  HiddenFinder(const HiddenSearch& search, std::size_t cases,
               const std::vector<CoreRecord>& records)
      : search_(search),
        judge_(*search.live.judge),
        time_("comparing with the baseline", cases, most_seconds),
        panel_(search.live.roster, judge_, search.generators, search.settings) {
    experiments_.hurry = [this] { return time_.stop().load(); };
    for (const CoreRecord& core_record : records) {
      const Case subject = deciding_part(core_record.smallest);
      const Answer before = search.build.ask({&subject, 1}).front();
      const bool varies = contains(core_record.confirmation.inconsistent, search.member);
      if (!varies && same_but_for_masks(judge_, before.view(),
                                        core_record.smallest.answers[search.member].view())) {
        continue;
      }
      shown_inputs_.insert(input_key(subject));
      if (core_record.trigger)
        shown_patterns_.push_back(decode_pattern(core_record.trigger->pattern));
    }
  }

  std::optional<CoreRecord> find(std::span<const Case> cases) {
    std::size_t reductions = 0;
    for (; !cases.empty() && !time_.stop();
         cases = cases.subspan(std::min(cases.size(), batch_size))) {
      std::vector<Case> batch;
      std::ranges::copy_if(cases.first(std::min(cases.size(), batch_size)),
                           std::back_inserter(batch),
                           [&](const Case& one) { return !is_shown(one); });
      experiments_.renew_budget();
      const std::vector<bool> regressed = test(batch);
      for (std::size_t index = 0; index < regressed.size(); ++index) {
        if (!regressed[index] || !experiments_.valid(batch[index])) continue;
        if (std::optional<CoreRecord> core_record = establish(batch[index])) return core_record;
        if (++reductions == most_reductions) return std::nullopt;
      }
      time_.count(0, std::min(cases.size(), batch_size));
    }
    return std::nullopt;
  }

 private:
  /// Whether it may be due to a core on which the two builds differ.
  bool is_shown(const Case& subject) const {
    const InputTree tree = experiments_.tree_of(subject);
    return shown_inputs_.contains(input_key(subject)) ||
           std::ranges::any_of(shown_patterns_, [&](const Pattern& pattern) {
             return pattern.match(tree) != Match::none;
           });
  }

  std::vector<bool> test(std::span<const Case> cases) {
    std::vector<Example> examples = experiments_.try_all(cases, experiments_.everyone());
    std::vector<Case> parts;
    parts.reserve(examples.size());
    for (const Example& example : examples) parts.push_back(deciding_part(example));
    const std::vector<Answer> before = search_.build.ask(parts);
    std::vector<bool> regressed;
    for (std::size_t index = 0; index < examples.size(); ++index) {
      const AnswerView now = examples[index].answers[search_.member].view();
      regressed.push_back(!judge_.same(now, before[index].view()) &&
                          has_regressed(search_.rulebook.decide(std::move(examples[index])),
                                        search_.member, before[index], judge_));
    }
    return regressed;
  }

  std::optional<CoreRecord> establish(const Case& subject) {
    experiments_.renew_budget();
    const Example original = experiments_.ask(subject);
    const Reduction reduction = experiments_.reduce(
        subject, [this](std::span<const Case> candidates) { return test(candidates); }, {});
    if (is_shown(reduction.smallest)) return std::nullopt;
    CoreRecord core_record{.id = id_of_input(reduction.smallest),
                           .smallest = experiments_.ask(reduction.smallest),
                           .original = original,
                           .minimal = reduction.minimal,
                           .description = experiments_.describe(reduction.smallest)};
    if (judge_.decide(core_record.smallest.signature).blames(search_.member)) {
      core_record.owner = search_.member;
    }
    for (const MemberList& camp : camps_of(core_record.smallest.signature)) {
      if (contains(camp, search_.member)) continue;
      UnconfirmedCore core{std::move(core_record), {search_.member, camp.front()}};
      confirm(experiments_, {&core, 1});
      return core.failed ? std::nullopt : std::optional(std::move(core.record));
    }
    return std::nullopt;
  }

  const HiddenSearch& search_;
  const Judge& judge_;
  StepTimer time_;
  const TriagePanel panel_;
  Experiments experiments_{panel_, &interrupted()};
  std::set<std::uint64_t> shown_inputs_;
  std::vector<Pattern> shown_patterns_;
};

/// Triage knows nothing of the baseline, so it may trace a step back to an old fault that looks the
/// same, or not get to it. This looks for such a one among `cases`, reduces it so that the baseline
/// stays right, confirms it and stores it as a core of `run`.
void store_hidden_regressions(const HiddenSearch& search, std::span<const Case> cases, Store& store,
                              RunId run) {
  const std::vector<CoreRecord> records = load_cores(store, run);
  try {
    const std::optional<CoreRecord> core_record =
        HiddenFinder(search, cases.size(), records).find(cases);
    if (!core_record || std::ranges::count(records, core_record->id, &CoreRecord::id) > 0) return;
    add_core(store, run, *core_record);
    store.commit();
  } catch (const TriageStopped&) {
    stop_if_interrupted();
  }
}

constexpr std::size_t most_cases = 4096;
constexpr std::size_t most_bytes = std::size_t{16} << 20;
constexpr std::uint32_t least_confirming_tries = 3;

/// An answer that will be masked is stored as that of a member who agrees with it, if there is one.
/// That the two agree then shows without the secret too.
Answer as_stored(Answer answer, const Finding& core, const Judge& judge) {
  if (hide_secrets(answer.value) == answer.value) return answer;
  std::vector<Answer> given = right_answers(core);
  std::ranges::copy(core.vote.example.answers, std::back_inserter(given));
  const auto twin = std::ranges::find_if(given, [&](const Answer& other) {
    return same_but_for_masks(judge, other.view(), answer.view());
  });
  return twin == given.end() ? answer : *twin;
}

std::size_t member_for(const BaselineBuild& build, const RunInfo& run) {
  const std::optional<std::size_t> member = find_member(run.members, build.swap().name);
  if (!member)
    throw Error(fmt::format("--baseline: {} took no part in the run", build.swap().name));
  return *member;
}

}  // namespace

BaselineComparison::BaselineComparison(const Spec& spec, const std::vector<EarlierBuild>& builds)
    : spec_(spec) {
  for (const auto& [name, build] : builds) {
    builds_.emplace_back(spec.panel(), Swap{name, build, "--baseline"});
  }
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
  const std::unique_ptr<Judge> judge = spec_.judge_for(card.run);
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
      stored.push_back(
          {member, id_of_input(cases[index]), as_stored(std::move(answers[index]), core, *judge)});
    }
    save_baseline(store, run, {member, build.swap().build, build.version()}, stored);
  }
  store.commit();
}

}  // namespace outvote
