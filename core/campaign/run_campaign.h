#pragma once

// core/campaign is the main loop of `outvote run`. It puts the other folders of core to work:
// inputs makes cases, execution runs them, triage explains those that diverge, guidance picks what
// to vary next, and store keeps the results.
//
// Say a run has two jobs, and one of them is dealt the cases 4096 to 4595:
// 1. The job (job.h) makes those cases.
// 2. Its BatchVoter (batch_voter.h) runs them on the job's own instances, and counts them by
//    signature. Say 497 agree: these only add to a count. The other three are copied for triage.
// 3. The ResultSequencer (result_sequencer.h) holds the result until all cases before 4096 are in.
//    It then passes it on to triage and guidance, and to the store at the next checkpoint. So a run
//    can be resumed, and its cases do not depend on the number of jobs.
//
// run_campaign.cpp starts the threads, and watches the budget. backlog.h holds the cases that wait
// for followers, the slow members that get only some. line_repair.h deletes the lines that a member
// refuses, comparer.h holds a member against its baseline, and shards.h adds up the shards of one
// campaign. death_watch.h looks into the deaths that no answer shows, and death_notices.h tells of
// them.

#include <atomic>
#include <functional>
#include <span>

#include "core/campaign/comparer.h"
#include "core/campaign/line_repair.h"
#include "core/execution/roster.h"
#include "core/inputs/inputs.h"
#include "core/model/judge.h"
#include "core/model/progress.h"
#include "core/model/run_info.h"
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
  /// For a gate that needs no findings: no job makes way for triage, which also ends sooner after
  /// the time is up.
  bool favours_cases = false;
  /// Gives a job a comparer for each member that has a baseline. May be empty.
  std::function<std::vector<std::unique_ptr<Comparer>>()> make_comparers;
  /// Whether a ruling says that a member's answer does not count. Is called by several threads at
  /// once, and may be empty.
  std::function<bool(const Example&, std::size_t member)> is_excused;
};

/// Runs the cases of `run` that `store` does not hold yet, and commits as it goes. The seed and
/// the shard are those that the run was added with, and `roster` must hold its members.
///
/// If it throws, the store keeps all up to the last commit, and the run can be resumed.
void run_campaign(const Roster& roster, const Judge& judge, const Inputs& inputs,
                  const CampaignSettings& settings, Store& store, RunId run, Progress& progress);

/// Examines the divergent cases that `run` left waiting, for `seconds` at most, and runs no others.
/// Returns early when nothing promising is left.
/// Unless it `searches`, it examines only the symptoms with no finding, and the unreduced cores.
void continue_triage(const Roster& roster, const Judge& judge, const Generators& generators,
                     const CampaignSettings& settings, double seconds, Store& store, RunId run,
                     bool searches = true);

}  // namespace outvote
