#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "core/campaign/death_watch.h"
#include "core/campaign/result_sequencer.h"
#include "core/campaign/run_campaign.h"
#include "core/execution/panel_runner.h"
#include "core/model/stopwatch.h"
#include "core/triage/queue.h"

namespace outvote {

/// A job's latest few thousand cases, for faults that depend on what ran before. They stay where
/// they were made, and their buffers are used again unless a History holds on to them.
class RecentBatches {
 public:
  /// Where to make the next batch. It may hold stale cases, and more than are needed. The
  /// batch before it stays as it is.
  std::vector<Case>& begin_batch();
  /// So many of its first cases were run.
  void set_count(std::size_t count) { batches_.back().count = count; }

  const std::vector<Case>& latest() const { return *batches_.back().cases; }
  std::size_t latest_count() const { return batches_.back().count; }

  /// Up to the end of the latest batch.
  std::shared_ptr<const History> history();

 private:
  struct Batch {
    std::shared_ptr<std::vector<Case>> cases;
    std::size_t count = 0;
    std::size_t bytes = 0;
    bool shared = false;  ///< Another thread may be reading it, so it never changes again.
  };

  static std::size_t bytes_of(const std::vector<Case>& cases);

  std::deque<Batch> batches_;
  std::vector<std::shared_ptr<std::vector<Case>>> spares_;
  std::size_t count_ = 0;  ///< Of all batches but the latest.
  std::size_t bytes_ = 0;
};

/// What all jobs of a campaign share, those of the followers too. It outlives them.
struct JobContext {
  const Roster& roster;
  const Judge& judge;
  const Inputs& inputs;
  const CampaignSettings& settings;
  const RunInfo& run;
  const Stopwatch& clock;
  ResultSequencer& sequencer;
  Triage& triage;
  Backlog& backlog;
  /// Turns true some seconds after the jobs are stopped. Until then they may look into what their
  /// last batches showed.
  const std::atomic<bool>& last_call;
};

/// Where a case of a batch comes from.
struct Provenance {
  std::uint64_t number = 0;  ///< In the campaign.
  bool steered = false;      ///< It does not count for the ranking.
};

/// Runs batches on instances of its own, and turns their answers into tallies and into cases for
/// triage. Used by one thread.
class BatchVoter {
 public:
  /// Is shown each case as it is signed, with the step that decided it.
  using Watcher = std::function<void(std::size_t index, std::size_t step, const Signature&)>;

  /// `unasked` are given no case.
  BatchVoter(const JobContext& context, MemberList unasked);

  /// How many cases the next batch should have, at least and at most.
  std::size_t least_size() const { return least_size_; }
  std::size_t size() const { return size_; }

  /// Where to make the next batch. It may hold stale cases, and more than are needed.
  std::vector<Case>& begin_batch();

  /// Runs the first cases there, one for each of `provenances`. The result covers at least one of
  /// them; nothing if it was stopped. `watch` may be empty.
  std::optional<BatchResult> run(std::span<const Provenance> provenances,
                                 const BatchOptions& options, const Watcher& watch);

  /// Of the last batch: a case, and the index of the tally that counts it.
  const Case& subject(std::size_t index) const { return cases_[index]; }
  std::size_t tally_of(std::size_t index) const { return tally_of_[index]; }

  PanelRunner& runner() { return runner_; }

 private:
  bool interrupted() const;
  /// On `cases_`, which the runner has answered.
  std::optional<BatchResult> vote(const BatchOptions& options, const Watcher& watch,
                                  Evidence& evidence);
  void account_for(std::vector<SuspectDeath> deaths, bool stopped, Evidence& evidence);
  /// For the case at `index`, which nobody answered.
  void note_crashes(std::size_t index, Evidence& evidence);
  void count(const Watcher& watch, BatchResult& result, Evidence& evidence);
  /// Lets the votes on repaired variants count in place of those on their cases.
  void count_variants(std::vector<Repaired> repaired, BatchResult& result);
  void count_refusals(std::size_t index, std::size_t step, Refusals& refusals);
  /// Gives triage the case at `index`, or its variant, which ran at `place` in the latest batch.
  void hand_over(Example example, std::size_t index, std::size_t place, BatchResult& result);
  const std::shared_ptr<const History>& history(BatchResult& result);
  void adapt_size(std::size_t cases);

  const JobContext& context_;
  PanelRunner runner_;
  std::vector<RepairRule> repair_rules_;
  Repairer repairer_{repair_rules_, runner_};
  bool is_for_followers_ = false;
  /// The followers' job has the followers' baselines, and the other jobs have the rest.
  std::vector<std::unique_ptr<Comparer>> comparers_;
  double longest_batch_ = 0;  ///< In seconds.
  std::size_t least_size_ = 1;
  std::size_t size_ = 1;
  RecentBatches recent_;
  Stopwatch batch_watch_;
  std::span<const Case> cases_;
  std::span<const Provenance> provenances_;
  std::vector<std::size_t> tally_of_;
  std::map<std::size_t, Example> divergent_;  ///< By index in the batch.
  std::shared_ptr<const History> history_;
  Signature signature_;
};

}  // namespace outvote
