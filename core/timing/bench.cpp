#include "core/timing/bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <span>

#include "core/model/example.h"
#include "core/model/judge.h"
#include "core/model/stopwatch.h"
#include "core/secrets/secrets.h"
#include "core/timing/runner.h"
#include "core/timing/timing.h"

namespace outvote {
namespace {

using Outcome = Timing::Outcome;

int gravity(Outcome outcome) {
  switch (outcome) {
    case Outcome::timed:
      return 0;
    case Outcome::unconfirmed:
      return 1;
    case Outcome::skipped:
      return 2;
    case Outcome::disqualified:
      break;
  }
  return 3;
}

/// Whether those that are not blamed are known to be right.
bool is_settled(const Verdict& verdict) {
  if (verdict.kind == VerdictKind::agree || verdict.ruled()) return true;
  return verdict.kind == VerdictKind::outlier;
}

constexpr double warm_up_share = 0.2;

}  // namespace

/// Votes on every step of every repeat of one case, and says whose times may stand. Used by one
/// thread at a time. Its arguments must outlive it.
class LapReview {
 public:
  LapReview(const Judge& judge, const Decide& decide, const Case& subject, std::size_t members);

  /// `laps` holds one lap per member. One with no answers did not take part.
  void review(std::span<const Lap> laps);

  /// The outcome and its reason so far, without times.
  const Timing& standing(std::size_t member) const { return standings_[member]; }

  /// Whether any verdict called for attention.
  bool open() const { return open_; }

 private:
  void review_member(std::size_t member, const Verdict& verdict);
  /// Keeps the first reason for the gravest outcome.
  void mark(std::size_t member, Timing::Outcome outcome, std::string_view reason);

  const Judge& judge_;
  const Decide& decide_;
  Example example_;  ///< The step under review.
  std::vector<Lap> first_laps_;
  std::vector<Timing> standings_;
  std::size_t repeat_ = 0;
  bool open_ = false;
};

LapReview::LapReview(const Judge& judge, const Decide& decide, const Case& subject,
                     std::size_t members)
    : judge_(judge),
      decide_(decide),
      example_{.subject = subject, .answers = std::vector<Answer>(members)},
      standings_(members) {}

void LapReview::review(std::span<const Lap> laps) {
  if (++repeat_ == 1) first_laps_.assign(laps.begin(), laps.end());
  std::vector<AnswerView> views(laps.size());
  // After a wrong answer its state is its own, so it has no say in the later steps.
  std::vector<bool> astray(laps.size());
  for (std::size_t step = 0; step < example_.subject.step_count(); ++step) {
    example_.step = step;
    for (std::size_t member = 0; member < laps.size(); ++member) {
      const bool is_out = astray[member] || laps[member].answers.empty();
      example_.answers[member] = is_out ? Answer{} : laps[member].answers[step];
      views[member] = example_.answers[member].view();
    }
    judge_.sign(views, example_.signature);
    const Verdict verdict = decide_(example_);
    open_ = open_ || verdict.open();
    for (std::size_t member = 0; member < laps.size(); ++member) {
      if (astray[member] || laps[member].answers.empty()) continue;
      review_member(member, verdict);
      astray[member] = verdict.blames(member);
    }
  }
}

void LapReview::review_member(std::size_t member, const Verdict& verdict) {
  const Answer& answer = example_.answers[member];
  const Verb verb = example_.subject.step(example_.step).verb;
  const bool is_required = verb == Verb::run || verb == Verb::call;
  if (failed(answer.status)) {
    mark(member, Outcome::disqualified, answer.value);
  } else if (!answered(answer.status)) {
    if (is_required || answer.status == Status::absent) {
      mark(member, Outcome::skipped, answer.value.empty() ? "it abstained" : answer.value);
    }
  } else if (verdict.blames(member)) {
    mark(member, Outcome::disqualified,
         verdict.ruled() ? "a ruling says that its answer is wrong" : "its answer was outvoted");
  } else if (is_settled(verdict)) {
    return;
  } else if (!judge_.same(answer.view(), first_laps_[member].answers[example_.step].view())) {
    mark(member, Outcome::disqualified, "it changed its answer");
  } else if (verdict.open()) {
    mark(member, Outcome::unconfirmed, "the answers differ, and no clear majority settles them");
  } else if (is_required) {
    mark(member, Outcome::unconfirmed, "no other implementation answered");
  }
}

void LapReview::mark(std::size_t member, Outcome outcome, std::string_view reason) {
  Timing& standing = standings_[member];
  if (gravity(outcome) <= gravity(standing.outcome)) return;
  standing.outcome = outcome;
  standing.reason = hide_secrets(reason, example_.subject.input);
  if (example_.subject.is_sequence())
    standing.reason += fmt::format(", at step {}", example_.step + 1);
  if (repeat_ > 1) standing.reason += fmt::format(", on pass {}", repeat_);
}

/// The timing of one input.
struct Bench::Trial {
  /// One member's times for one verb.
  class Samples {
   public:
    void add(const std::optional<VerbTime>& split) {
      if (!split) return;
      times_.push_back(split->seconds);
      if (split->overhead) overheads_.push_back(*split->overhead);
    }

    std::optional<Estimate> summary() const {
      if (times_.size() < fewest_samples) return std::nullopt;
      return estimate(times_,
                      overheads_.size() == times_.size() ? overheads_ : std::vector<double>());
    }

   private:
    std::vector<double> times_;
    std::vector<double> overheads_;
  };

  struct Entrant {
    Samples compile;
    Samples run;
    /// It could not finish the case. One that is merely wrong stays, so that the vote keeps its
    /// size.
    bool retired = false;
  };

  const Case& subject;
  LapReview review;
  std::vector<Entrant> entrants;
  Stopwatch watch;
};

Bench::Bench(const Roster& roster, const std::vector<bool>& has_nop, const Judge& judge,
             Decide decide, BenchSettings settings)
    : judge_(judge), decide_(std::move(decide)), settings_(settings) {
  for (std::size_t member = 0; member < roster.size(); ++member) {
    runners_.emplace_back(*roster[member].launcher, has_nop[member], settings.stop);
  }
}

std::optional<InputTimings> Bench::time(std::string name, const Case& subject) {
  Trial trial{subject, LapReview(judge_, decide_, subject, runners_.size()),
              std::vector<Trial::Entrant>(runners_.size()), Stopwatch()};
  for (std::size_t done = 0; done < settings_.warm_up; ++done) {
    if (done > 0 && !has_time(trial, warm_up_share)) break;
    if (!pass(trial, /*counts=*/false)) return std::nullopt;
  }
  for (std::size_t done = 0; done < settings_.repeats; ++done) {
    if (done >= fewest_samples && !has_time(trial, 1)) break;
    if (!pass(trial, /*counts=*/true)) return std::nullopt;
  }

  InputTimings result{std::move(name), {}, trial.review.open()};
  for (std::size_t member = 0; member < runners_.size(); ++member) {
    Timing& timing = result.members.emplace_back(trial.review.standing(member));
    if (timing.outcome == Timing::Outcome::disqualified) continue;
    if (timing.outcome == Timing::Outcome::skipped) continue;
    timing.compile = trial.entrants[member].compile.summary();
    timing.run = trial.entrants[member].run.summary();
  }
  return result;
}

bool Bench::pass(Trial& trial, bool counts) {
  std::vector<Lap> laps(runners_.size());
  // Each pass starts with another member, so that none always follows the vote.
  ++passes_;
  for (std::size_t turn = 0; turn < runners_.size(); ++turn) {
    const std::size_t member = (passes_ + turn) % runners_.size();
    Trial::Entrant& entrant = trial.entrants[member];
    if (entrant.retired) continue;
    laps[member] = runners_[member].run(trial.subject);
    if (settings_.stop != nullptr && *settings_.stop) return false;
    entrant.retired = !laps[member].complete;
    if (!counts) continue;
    entrant.compile.add(laps[member].compile);
    entrant.run.add(laps[member].run);
  }
  trial.review.review(laps);
  return true;
}

bool Bench::has_time(const Trial& trial, double share) const {
  return !settings_.seconds || trial.watch.seconds() < share * *settings_.seconds;
}

}  // namespace outvote
