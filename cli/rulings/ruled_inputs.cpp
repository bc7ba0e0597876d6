#include "cli/rulings/ruled_inputs.h"

#include <algorithm>
#include <set>

#include "cli/process_setup.h"
#include "core/execution/poll.h"
#include "core/store/reviews.h"

namespace outvote {
namespace {

constexpr std::uint32_t confirming_tries = 3;

/// The tries of one ruled input so far.
class Trial {
 public:
  explicit Trial(const FiledRuling& ruling) : ruling_(&ruling) {}

  const Case& subject() const { return ruling_->subject; }

  bool wants_more() const {
    if (failures_ == 0) return tries_ < ruling_->tries;
    return tries_ < confirming_tries;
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

  RuledInput result() const {
    const bool steady = inconsistent_.empty() && (failures_ == 0 || failures_ == tries_);
    return {kept_,
            {steady ? Stability::repeatable : Stability::flaky, tries_, failures_,
             MemberList(inconsistent_.begin(), inconsistent_.end())}};
  }

 private:
  const FiledRuling* ruling_;
  Example kept_;  ///< The first try that went wrong, or else the last.
  std::uint32_t tries_ = 0;
  std::uint32_t failures_ = 0;
  std::set<std::size_t> inconsistent_;
};

/// One more try of each, in one batch on fresh processes.
void try_together(const std::vector<Trial*>& trials, Poll& poll, const Rulebook& rulebook) {
  if (trials.empty()) return;
  std::vector<Case> cases;
  cases.reserve(trials.size());
  for (const Trial* trial : trials) cases.push_back(trial->subject());
  poll.refresh(poll.everyone());
  std::vector<Example> examples = poll.examples(cases, {.stop = &interrupted()});
  for (std::size_t at = 0; at < examples.size(); ++at) {
    trials[at]->add(rulebook.decide(std::move(examples[at])), poll.judge());
  }
}

}  // namespace

std::vector<RuledInput> ask_ruled_inputs(const LivePanel& live,
                                         const std::vector<FiledRuling>& rulings) {
  if (rulings.empty()) return {};
  const Rulebook rulebook(rulings, *live.judge, live.members);
  Poll poll(live.roster, *live.judge);
  std::vector<Trial> trials(rulings.begin(), rulings.end());
  const auto wants_more = [](const Trial& trial) { return trial.wants_more(); };
  for (int round = 0; std::any_of(trials.begin(), trials.end(), wants_more); ++round) {
    std::vector<Trial*> batch;
    for (Trial& trial : trials) {
      if (!trial.wants_more()) continue;
      // A sequence may build up state, and so gets processes of its own.
      if (trial.subject().is_sequence()) {
        try_together({&trial}, poll, rulebook);
      } else {
        batch.push_back(&trial);
      }
    }
    // Another order shows up an answer that depends on the input before it.
    if (round % 2 == 1) std::reverse(batch.begin(), batch.end());
    try_together(batch, poll, rulebook);
    if (interrupted()) return {};
  }
  std::vector<RuledInput> inputs;
  inputs.reserve(trials.size());
  for (const Trial& trial : trials) inputs.push_back(trial.result());
  return inputs;
}

void run_ruled_inputs(const LivePanel& live, const std::vector<FiledRuling>& rulings, Store& store,
                      RunId run) {
  std::vector<FiledRuling> wanted = rulings;
  for (const RuledInput& stored : load_ruled_inputs(store, run)) {
    std::erase_if(wanted, [&](const FiledRuling& ruling) {
      return same_input(ruling.subject, stored.example.subject);
    });
  }
  for (const RuledInput& input : ask_ruled_inputs(live, wanted)) add_ruled_input(store, run, input);
  store.commit();
}

}  // namespace outvote
