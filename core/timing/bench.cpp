#include "core/timing/bench.h"

#include <algorithm>

#include "core/model/stopwatch.h"

namespace outvote {
namespace {

constexpr double warm_up_share = 0.2;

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
  /// It could not finish the case. One that is merely wrong stays, so that the vote keeps its size.
  bool retired = false;
};

}  // namespace

/// The timing of one input.
struct Bench::Trial {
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
              std::vector<Entrant>(runners_.size()), Stopwatch()};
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
    Entrant& entrant = trial.entrants[member];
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
