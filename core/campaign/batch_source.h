#pragma once

#include "core/campaign/schedule.h"
#include "core/guidance/guidance.h"
#include "core/guidance/novelty_filter.h"

namespace outvote {

/// Makes one job's batches, and gathers the feedback on them. Used by one thread; all that it is
/// given must outlive it.
class BatchSource {
 public:
  BatchSource(const Inputs& inputs, const RunInfo& run, Guidance& guidance, PanelRunner& runner,
              const std::atomic<bool>& stop);

  /// The most cases that one of so many jobs should take at once, to leave work for the others.
  std::uint64_t fair_share(std::size_t jobs) const;

  bool wants_coverage() const { return scheduler_ != nullptr; }

  /// Waits for the parents of the cases of `range`. Returns false if it was stopped.
  bool prepare(CaseRange range);

  /// Makes the first of those cases, at least one unless stopped, at the front of `room`, whose
  /// buffers it reuses. Returns how many. They must stay there until the feedback is taken.
  std::size_t make(std::vector<Case>& room);

  /// For each of the cases that the runner covered, in order, with the step that decided it.
  void observe(std::size_t index, std::size_t step, const Signature& signature);

  /// Whether the batch's case at `index` is steered. That is drawn before the case is, so the
  /// others are a fair sample of what an unguided run would have made.
  bool is_steered(std::size_t index) const { return drafts_[index].steered; }

  /// On the first `count` cases.
  Feedback take_feedback(std::size_t count);
  /// How many cases were passed over on the way to those, since they held a known trigger.
  std::uint64_t skipped(std::size_t count) const;

  /// The number, in the whole campaign, of this shard's case at `position`.
  std::uint64_t index_at(std::uint64_t position) const {
    return position * run_.shard.count + run_.shard.index;
  }

 private:
  void draft(std::size_t index, Case& out);
  /// These work on the cases in `open_`.
  bool generate();
  bool generate(std::uint16_t generator);
  void redraw_known();

  const Inputs& inputs_;
  const RunInfo& run_;
  ParentScheduler* scheduler_;
  const RuleCoverage& rule_coverage_;
  const KnownTriggers& known_;
  const std::atomic<bool>& stop_;
  std::optional<NoveltyFilter> novelty_;

  CaseRange range_;
  std::span<Case> cases_;
  std::shared_ptr<const Parents> parents_;  ///< Keeps those of the drafts alive.
  std::size_t generated_size_ = 0;          ///< The mean in the last batch that had any.
  Feedback feedback_;
  // These never shrink, so that their buffers are used again.
  std::vector<Draft> drafts_;
  std::vector<std::uint8_t> redraws_;
  std::vector<std::size_t> open_;  ///< The cases that were drafted last.
  std::vector<Case> gathered_;
  std::vector<std::size_t> homes_;  ///< Where in `cases_` each of `gathered_` belongs.
};

}  // namespace outvote
