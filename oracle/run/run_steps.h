#pragma once

#include <vector>

#include "core/campaign/run_campaign.h"
#include "core/model/stopwatch.h"
#include "oracle/baseline/comparison.h"
#include "oracle/panel/live_panel.h"
#include "oracle/run/acceptance_watch.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// The steps of a run, in their order. Each commits what it has done, and may be repeated when the
/// run is resumed. `watch` started with the command. All that it is given must outlive it.
class RunSteps {
 public:
  /// Throws an Error if a baseline or the validity check cannot start.
  RunSteps(const Spec& spec, const LivePanel& live, const Inputs& inputs, std::size_t jobs,
           const std::vector<Swap>& baselines);

  /// Asks what is known already: the ruled inputs, the test vectors and the earlier findings.
  void open(Store& store, RunId run, const Budget& budget, const Stopwatch& watch);

  void run_cases(Store& store, RunId run, const Budget& budget, const Stopwatch& watch,
                 Progress& progress);

  /// Gives triage a little longer if it has left a finding unconfirmed.
  void confirm_the_rest(Store& store, RunId run) const;

  /// Adds what the vote alone does not show, such as what the baselines answer.
  void close(Store& store, RunId run);

 private:
  const Spec& spec_;
  const LivePanel& live_;
  const Inputs& inputs_;
  CampaignSettings settings_;
  AcceptanceWatch acceptance_;
  BaselineComparison baselines_;
  /// A slow answer can take a step past its share. That is not taken from the campaign.
  double overrun_ = 0;
};

}  // namespace outvote
