#pragma once

#include <atomic>
#include <functional>
#include <span>

#include "core/campaign/line_repair.h"
#include "core/execution/roster.h"
#include "core/inputs/inputs.h"
#include "core/model/budget.h"
#include "core/model/judge.h"
#include "core/model/progress.h"
#include "core/store/runs.h"
#include "core/triage/settings.h"

namespace outvote {

struct CampaignSettings {
  Budget budget;  ///< With neither limit, it runs until interrupted or out of inputs.
  std::size_t jobs = 1;
  /// Time that starting up has taken already, and that counts against the budget.
  double seconds_spent = 0;
  /// Once true, the campaign saves what is finished and returns. A signal handler may set it.
  const std::atomic<bool>* interrupt = nullptr;
  TriageSettings triage;
  std::vector<RepairRule> repairs;
  /// Is shown each case with its vote, by several threads at once. May be empty.
  std::function<void(const Case&, const Signature&)> observe;
};

/// Runs the cases of `run` that `store` does not hold yet, and commits as it goes. The seed and
/// the shard are those that the run was added with, and `roster` must hold its members.
///
/// If it throws, the store keeps all up to the last commit, and the run can be resumed.
void run_campaign(const Roster& roster, const Judge& judge, const Inputs& inputs,
                  const CampaignSettings& settings, Store& store, RunId run, Progress& progress);

/// Examines the divergent cases that `run` left waiting, for `seconds` at most, and runs no others.
/// Returns early when nothing promising is left.
void continue_triage(const Roster& roster, const Judge& judge, const Generators& generators,
                     const CampaignSettings& settings, double seconds, Store& store, RunId run);

}  // namespace outvote
