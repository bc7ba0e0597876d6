#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "core/campaign/campaign.h"
#include "core/campaign/feeder.h"
#include "core/campaign/ledger.h"
#include "core/campaign/recent_batches.h"
#include "core/campaign/schedule.h"
#include "core/execution/poll.h"
#include "core/inputs/inputs.h"
#include "core/model/stopwatch.h"

namespace outvote {

/// What all lanes of a campaign share. It outlives them.
struct LaneContext {
  const Roster& roster;
  const Judge& judge;
  const Inputs& inputs;
  const CampaignSettings& settings;
  const RunInfo& run;
  const Stopwatch& clock;
  Schedule& schedule;
  Steering& steering;
  Ledger& ledger;
  Triage& triage;
  const std::atomic<bool>& stop;
};

/// One of a campaign's `--jobs`: it has its own instance of every implementation, and makes, runs
/// and judges one batch after another.
class Lane {
 public:
  explicit Lane(const LaneContext& context);

  /// Returns when the schedule has no more cases, or on `stop`.
  /// `before_batch` may hold it up.
  void run(const std::function<void()>& before_batch);

 private:
  /// Runs the first cases of `ticket`, and returns how many.
  std::size_t run_batch(Ticket ticket);
  BatchResult judge_batch(Ticket done);
  /// Lets the votes on repaired variants count in place of those on their cases.
  void judge_variants(std::vector<Repaired> repaired, BatchResult& result);
  bool is_from_corpus(std::uint64_t position) const;
  void adapt_batch_size(std::size_t cases, double seconds);

  const LaneContext& context_;
  Poll poll_;
  Feeder feeder_;
  Repairer repairer_;
  std::size_t least_batch_size_ = 1;
  std::size_t batch_size_ = 1;
  RecentBatches recent_;
  Signature signature_;
};

}  // namespace outvote
