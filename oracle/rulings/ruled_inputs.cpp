#include "oracle/rulings/ruled_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <thread>

#include "core/execution/rerun.h"
#include "core/store/reviews.h"
#include "oracle/process/process.h"

namespace outvote {
namespace {

constexpr std::string_view out_of_time =
    "some ruled inputs could not be tried as often as their rulings ask in their share of --time, "
    "so this run says nothing of them; give it longer, or lower `tries` in the rulings";

/// The tries of one input so far.
class Trial {
 public:
  explicit Trial(const InputToAsk& input) : input_(&input) {}

  const Case& subject() const { return input_->subject; }

  bool wants_more() const {
    if (failures_ == 0) return tries_ < input_->tries;
    return tries_ < confirming_processes;
  }

  void add(Finding outcome, const Judge& judge) {
    Example& example = outcome.vote.example;
    for (std::size_t member = 0; member < kept_.answers.size(); ++member) {
      const Answer& before = kept_.answers[member];
      const Answer& now = example.answers[member];
      const bool both_there = before.status != Status::absent && now.status != Status::absent;
      if (both_there && example.step == kept_.step && !judge.same(before.view(), now.view())) {
        inconsistent_.insert(member);
      }
    }
    ++tries_;
    if (failures_ == 0) kept_ = std::move(example);
    if (outcome.vote.verdict.open()) ++failures_;
  }

  /// Whether it has shown a fault, or has been tried often enough to show that it has none.
  bool is_decided() const { return failures_ > 0 || !wants_more(); }

  RuledInput result() const {
    const bool steady = inconsistent_.empty() && (failures_ == 0 || failures_ == tries_);
    const Stability stability = wants_more() ? Stability::unconfirmed
                                : steady     ? Stability::repeatable
                                             : Stability::flaky;
    return {kept_,
            {stability, tries_, failures_, MemberList(inconsistent_.begin(), inconsistent_.end())}};
  }

 private:
  const InputToAsk* input_;
  Example kept_;  ///< The first try that went wrong, or else the last.
  std::uint32_t tries_ = 0;
  std::uint32_t failures_ = 0;
  std::set<std::size_t> inconsistent_;
};

/// One more try of each, in one batch on fresh processes.
void try_together(const std::vector<Trial*>& trials, PanelRunner& runner, const Rulebook& rulebook,
                  StepTimer& time) {
  if (trials.empty()) return;
  std::vector<Case> cases;
  cases.reserve(trials.size());
  for (const Trial* trial : trials) cases.push_back(trial->subject());
  runner.refresh(runner.everyone());
  std::vector<Example> examples = runner.examples(cases, {.stop = &time.stop()});
  for (std::size_t at = 0; at < examples.size(); ++at) {
    trials[at]->add(rulebook.decide_alone(std::move(examples[at])), runner.judge());
    time.count(1, trials[at]->wants_more() ? 0 : 1);
  }
}

}  // namespace

std::vector<RuledInput> ask_inputs(const LivePanel& live, const Rulebook& rulebook,
                                   const std::vector<InputToAsk>& to_ask, StepTimer& time) {
  PanelRunner runner(live.roster, *live.judge);
  std::vector<Trial> trials(to_ask.begin(), to_ask.end());
  const auto wants_more = [](const Trial& trial) { return trial.wants_more(); };
  for (int round = 0; !time.stop() && std::ranges::any_of(trials, wants_more); ++round) {
    std::vector<Trial*> batch;
    for (Trial& trial : trials) {
      if (!trial.wants_more()) continue;
      // A sequence may build up state, and so gets processes of its own.
      if (trial.subject().is_sequence()) {
        try_together({&trial}, runner, rulebook, time);
      } else {
        batch.push_back(&trial);
      }
    }
    // Another order shows up an answer that depends on the input before it.
    if (round % 2 == 1) std::reverse(batch.begin(), batch.end());
    try_together(batch, runner, rulebook, time);
  }
  if (interrupted()) return {};
  std::vector<RuledInput> inputs;
  inputs.reserve(trials.size());
  for (const Trial& trial : trials) {
    if (trial.is_decided()) inputs.push_back(trial.result());
  }
  return inputs;
}

bool store_asked_inputs(const LivePanel& live, const Rulebook& rulebook,
                        std::vector<InputToAsk> to_ask, StepTimer& time, Store& store, RunId run) {
  if (to_ask.empty()) return true;
  std::set<std::uint64_t> done;
  for (const RuledInput& stored : load_ruled_inputs(store, run)) {
    done.insert(input_key(stored.example.subject));
  }
  std::erase_if(to_ask,
                [&](const InputToAsk& one) { return !done.insert(input_key(one.subject)).second; });
  const std::vector<RuledInput> asked = ask_inputs(live, rulebook, to_ask, time);
  for (const RuledInput& input : asked) add_ruled_input(store, run, input);
  store.commit();
  return asked.size() == to_ask.size();
}

void run_ruled_inputs(const LivePanel& live, const Spec& spec, Store& store, RunId run,
                      std::optional<double> seconds) {
  std::vector<InputToAsk> to_ask;
  for (const FiledRuling& ruling : spec.rulings()) {
    if (ruling.scope != Ruling::Scope::inputs) to_ask.push_back({ruling.subject, ruling.tries});
  }
  if (to_ask.empty()) return;
  StepTimer time("asking the ruled inputs", to_ask.size(), seconds);
  const bool complete = store_asked_inputs(live, spec.rulebook(*live.judge, live.members),
                                           std::move(to_ask), time, store, run);
  remove_notice(store, run, out_of_time);
  if (!complete && !interrupted()) add_notice(store, run, out_of_time);
  store.commit();
}

}  // namespace outvote
