#pragma once

#include <atomic>
#include <functional>

#include "core/campaign/batch_source.h"
#include "core/campaign/batch_voter.h"
#include "core/campaign/schedule.h"

namespace outvote {

/// One of a campaign's `--jobs`: it has its own instance of every implementation but the followers,
/// and makes, runs and judges one batch after another. All that it is given must outlive it.
class Job {
 public:
  Job(const JobContext& context, Schedule& schedule, Guidance& guidance,
      const std::atomic<bool>& stop);

  /// Returns when the schedule has no more cases, or on `stop`.
  /// `before_batch` may hold it up.
  void run(const std::function<void()>& before_batch);

 private:
  /// Runs the first cases of `range`, and returns how many.
  std::size_t run_batch(CaseRange range);
  /// The cases of the last batch that the followers get too. `sample` is how many may be picked
  /// for no reason of their own.
  std::vector<OwedCase> pick_for_followers(const BatchResult& result, std::size_t sample) const;

  const JobContext& context_;
  Schedule& schedule_;
  const std::atomic<bool>& stop_;
  BatchVoter voter_;
  BatchSource source_;
  const bool has_followers_;
  std::vector<Provenance> provenances_;
};

}  // namespace outvote
