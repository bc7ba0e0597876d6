#include "oracle/rulings/ruled_inputs.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <thread>

#include "core/execution/poll.h"
#include "core/model/stopwatch.h"
#include "core/store/reviews.h"
#include "oracle/console.h"
#include "oracle/process_setup.h"

namespace outvote {
namespace {

constexpr std::uint32_t confirming_tries = 3;
constexpr double first_word_seconds = 1;
constexpr double seconds_between_words = 5;
constexpr std::string_view out_of_time =
    "some ruled inputs could not be tried as often as their rulings ask within half of --time, so "
    "this run says nothing of them; give it longer, or lower `tries` in the rulings";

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
  const FiledRuling* ruling_;
  Example kept_;  ///< The first try that went wrong, or else the last.
  std::uint32_t tries_ = 0;
  std::uint32_t failures_ = 0;
  std::set<std::size_t> inconsistent_;
};

/// Ends the asking at an interrupt or when the time is up, and meanwhile says how far it has come.
class Timekeeper {
 public:
  Timekeeper(std::size_t inputs, std::optional<double> seconds)
      : inputs_(inputs),
        seconds_(seconds),
        thread_([this](const std::stop_token& ended) { keep(ended); }) {}

  const std::atomic<bool>& stop() const { return stop_; }

  void count(std::size_t tries, std::size_t done) {
    tries_ += tries;
    done_ += done;
  }

 private:
  void keep(const std::stop_token& ended) {
    const Stopwatch watch;
    for (double next_word = first_word_seconds; !ended.stop_requested() && !stop_;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      stop_ = interrupted() || (seconds_ && watch.seconds() >= *seconds_);
      if (watch.seconds() < next_word) continue;
      warn(fmt::format("asking the ruled inputs: {} of {} done, after {} {}", done_.load(), inputs_,
                       tries_.load(), tries_ == 1 ? "try" : "tries"));
      next_word += seconds_between_words;
    }
  }

  std::size_t inputs_;
  std::optional<double> seconds_;
  std::atomic<std::size_t> tries_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> stop_ = false;
  std::jthread thread_;
};

/// One more try of each, in one batch on fresh processes.
void try_together(const std::vector<Trial*>& trials, Poll& poll, const Rulebook& rulebook,
                  Timekeeper& time) {
  if (trials.empty()) return;
  std::vector<Case> cases;
  cases.reserve(trials.size());
  for (const Trial* trial : trials) cases.push_back(trial->subject());
  poll.refresh(poll.everyone());
  std::vector<Example> examples = poll.examples(cases, {.stop = &time.stop()});
  for (std::size_t at = 0; at < examples.size(); ++at) {
    trials[at]->add(rulebook.decide(std::move(examples[at])), poll.judge());
    time.count(1, trials[at]->wants_more() ? 0 : 1);
  }
}

}  // namespace

std::vector<RuledInput> ask_ruled_inputs(const LivePanel& live,
                                         const std::vector<FiledRuling>& rulings,
                                         std::optional<double> seconds) {
  if (rulings.empty()) return {};
  const Rulebook rulebook(rulings, *live.judge, live.members);
  Poll poll(live.roster, *live.judge);
  std::vector<Trial> trials(rulings.begin(), rulings.end());
  const auto wants_more = [](const Trial& trial) { return trial.wants_more(); };
  Timekeeper time(trials.size(), seconds);
  for (int round = 0; !time.stop() && std::ranges::any_of(trials, wants_more); ++round) {
    std::vector<Trial*> batch;
    for (Trial& trial : trials) {
      if (!trial.wants_more()) continue;
      // A sequence may build up state, and so gets processes of its own.
      if (trial.subject().is_sequence()) {
        try_together({&trial}, poll, rulebook, time);
      } else {
        batch.push_back(&trial);
      }
    }
    // Another order shows up an answer that depends on the input before it.
    if (round % 2 == 1) std::reverse(batch.begin(), batch.end());
    try_together(batch, poll, rulebook, time);
  }
  if (interrupted()) return {};
  std::vector<RuledInput> inputs;
  inputs.reserve(trials.size());
  for (const Trial& trial : trials) {
    if (trial.is_decided()) inputs.push_back(trial.result());
  }
  return inputs;
}

void run_ruled_inputs(const LivePanel& live, const std::vector<FiledRuling>& rulings, Store& store,
                      RunId run, std::optional<double> seconds) {
  std::vector<FiledRuling> wanted = rulings;
  for (const RuledInput& stored : load_ruled_inputs(store, run)) {
    std::erase_if(wanted, [&](const FiledRuling& ruling) {
      return same_input(ruling.subject, stored.example.subject);
    });
  }
  const std::vector<RuledInput> asked = ask_ruled_inputs(live, wanted, seconds);
  for (const RuledInput& input : asked) add_ruled_input(store, run, input);
  remove_notice(store, run, out_of_time);
  if (asked.size() < wanted.size() && !interrupted()) add_notice(store, run, out_of_time);
  store.commit();
}

}  // namespace outvote
