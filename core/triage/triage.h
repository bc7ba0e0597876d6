// core/triage finds out by experiment why cases diverge, and stores each answer as a CoreRecord.
//
// Say one of five parsers accepts `{"k":[17,23,]}`, where the others say "expected a value":
// 1. The case is counted under that symptom, and waits in the queue (queue.h) for a worker
//    (workers.h).
// 2. The worker makes the repairs of that parser's known cores in it (healing.h). If the parser
//    then agrees with a witness from the majority, the case counts for that core, and that is all.
// 3. Otherwise examine.h runs it again. If the answers do not repeat, unsteady.h looks for
//    flakiness or for state left by earlier cases.
// 4. tracer.h has it reduced with its reason kept (shrink.h, near_misses.h), which leaves the core
//    `[0,]`, and varied to see which of its parts matter (generalise/).
// 5. neighbours.h sets aside members that are wrong on the core for another reason, and confirm.h
//    runs it in fresh processes, with other new cores. The Catalog (catalog.h) then saves it.
// 6. leads.h queues what else came up on the way, and code_checks.h the cases that run other code
//    than the known cores.
//
// All experiments go through experiments.h. Cores become findings when a run is scored, by the
// grouping in core/findings.

#pragma once

#include "core/model/evidence.h"
#include "core/triage/examine.h"

namespace outvote {

/// What one batch hands to triage.
struct Divergences {
  std::vector<QueuedCase> cases;
  Refusals refusals;
  std::vector<Death> deaths;
  std::vector<std::shared_ptr<const History>> histories;  ///< Those of the cases.
};

/// The one way into triage, for a campaign, a merge, a vote, a reduction, the register and a
/// baseline. It holds the cores found and the cases that wait.
///
/// Safe to use from several threads, but `examine` and `experiments` are for one. `roster` and
/// `judge` must outlive it.
class Triage {
 public:
  /// `stop`, which may be null, ends what is done in the caller's own thread.
  Triage(const Roster& roster, const Judge& judge, Generators generators, TriageSettings settings,
         const std::atomic<bool>* stop = nullptr);

  /// Goes on from what `run` has.
  void load(Store& store, RunId run);
  /// Writes what has changed since it was last called.
  void save(Store& store, RunId run);

  /// One for each symptom of a divergent case.
  std::vector<QueuedCase> cases_of(Example example, PendingCase::Origin origin,
                                   double seconds) const;

  /// Counts the cases of a campaign, and queues them for the workers.
  void add(Divergences divergences);

  /// Queues an input that is no case of the campaign. The cores that it is traced to get the
  /// aliases. One that is to be kept goes only to those of `owner`, or to questions if that is
  /// nothing.
  void submit(Example example, const std::vector<Alias>& aliases,
              std::optional<std::size_t> owner = {});

  /// Examines each symptom of a divergent case at once, and confirms what it finds. With
  /// `thorough`, known cores do not spare it the reduction. Throws TriageStopped.
  std::vector<std::pair<Symptom, Examination>> examine(Example example, bool thorough = false);

  /// For other experiments in the caller's thread. No process starts until one is asked.
  Experiments& experiments();

  const TriagePanel& panel() const { return panel_; }
  Catalog& catalog() { return catalog_; }

  // For the workers.

  /// Calls `action` with the queue, which nothing else touches meanwhile.
  template <typename Action>
  auto with_queue(Action action) {
    const std::scoped_lock lock(mutex_);
    return action(queue_);
  }

  std::optional<Death> take_death();

  /// By member: in how many of the cases added so far it was outvoted.
  std::vector<std::uint64_t> dissents();

  /// Ends a case, gives its cores its aliases, and tells of it if it did not recur.
  void settle(const QueuedCase& queued, Explanation::Outcome outcome, const Cores& cores);

  /// For a core that was unconfirmed. If it does not repeat, the cases that were traced to it
  /// meanwhile are examined again.
  void confirm(CoreRecord record);
  void retract(const std::string& id);

 private:
  void note_one_off(const QueuedCase& queued);

  const TriagePanel panel_;
  const std::atomic<bool>* stop_;
  Catalog catalog_{panel_};
  std::optional<Experiments> experiments_;

  std::mutex mutex_;
  TriageQueue queue_;
  std::vector<std::uint64_t> dissents_;
  std::map<std::string, std::vector<QueuedCase>> provisional_;  ///< By their unconfirmed core.
  std::deque<Death> deaths_;
  std::vector<std::uint64_t> deaths_seen_;  ///< By member.
  std::vector<std::uint64_t> one_offs_;     ///< By member.
  std::vector<Lapse> lapses_;               ///< Those that are not saved yet.
  std::deque<std::shared_ptr<const History>> histories_;
};

}  // namespace outvote
