#pragma once

// core/timing measures how fast implementations are, for `outvote bench`. A time counts only if the
// vote does not speak against the answer.
//
// Say three virtual machines are timed on one program. By default each runs it 10 times to warm up
// and 100 times on the clock, and they take turns. One returns another value than the other two, so
// it is disqualified. The others each get a median with an interval, less the time of a request
// that does nothing.
// - runner.h takes one instance through a case, with a clock on each step.
// - Bench, below, repeats that, and votes on every pass.
// - timing.h holds the results, their statistics and the ranking over several inputs.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/execution/roster.h"
#include "core/model/example.h"
#include "core/model/judge.h"
#include "core/timing/runner.h"
#include "core/timing/timing.h"

namespace outvote {

/// The verdict on one step of a case, with any ruling applied.
using Decide = std::function<Verdict(const Example&)>;

struct BenchSettings {
  std::size_t warm_up = 10;  ///< Passes that are voted on, but not timed.
  std::size_t repeats = 100;
  /// For one input. It cuts the warm-up and the repeats short, though never below one pass and
  /// `fewest_samples`.
  std::optional<double> seconds;
  const std::atomic<bool>* stop = nullptr;
};

/// Times a panel, one implementation at a time, so that they never compete for the machine. They
/// take turns within each repeat, so that a slow spell of the machine falls on all alike.
///
/// Used by one thread at a time. `roster` and `judge` must outlive it.
class Bench {
 public:
  /// `has_nop` is by member: see Runner. Throws LaunchError.
  Bench(const Roster& roster, const std::vector<bool>& has_nop, const Judge& judge, Decide decide,
        BenchSettings settings);

  /// Nothing if it was stopped.
  std::optional<InputTimings> time(std::string name, const Case& subject);

 private:
  struct Trial;

  /// Takes each member that is still in the trial through the case once. False if stopped.
  bool pass(Trial& trial, bool counts);
  bool has_time(const Trial& trial, double share) const;

  const Judge& judge_;
  Decide decide_;
  BenchSettings settings_;
  std::vector<Runner> runners_;
  std::size_t passes_ = 0;
};

}  // namespace outvote
