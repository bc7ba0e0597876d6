#pragma once

#include "core/campaign/schedule.h"
#include "core/campaign/scout.h"
#include "core/campaign/steering.h"

namespace outvote {

/// Makes one lane's batches, and gathers the feedback on them. Used by one thread; all that it is
/// given must outlive it.
class Feeder {
 public:
  Feeder(const Inputs& inputs, const RunInfo& run, Steering& steering, Poll& poll,
         const std::atomic<bool>& stop);

  /// The most cases that one of so many lanes should take at once, to leave work for the others.
  std::uint64_t fair_share(std::size_t lanes) const;

  bool wants_coverage() const { return guide_ != nullptr; }

  /// Makes the first cases of `ticket`, at least one unless stopped, at the front of `room`, whose
  /// buffers it reuses. They must stay there until they are observed.
  std::span<const Case> make(Ticket ticket, std::vector<Case>& room);

  /// For each of the cases that the poll covered, in order, with the step that decided it.
  void observe(std::size_t index, std::size_t step, const Signature& signature);

  /// Whether guidance chose the batch's case at `index`. Whether it does is drawn before the case
  /// is, so the others are a fair sample of what an unguided run would have made.
  bool is_steered(std::size_t index) const { return drafts_[index].parent != nullptr; }

  /// On the cases observed since `make`.
  Feedback take_feedback();

  /// The number, in the whole campaign, of this shard's case at `position`.
  std::uint64_t index_at(std::uint64_t position) const {
    return position * run_.shard.count + run_.shard.index;
  }

 private:
  void draft(Ticket ticket, std::vector<Case>& room);
  bool generate(std::uint16_t generator);

  const Inputs& inputs_;
  const RunInfo& run_;
  Guide* guide_;
  const Census& census_;
  const std::atomic<bool>& stop_;
  std::optional<Scout> scout_;

  std::span<Case> cases_;
  std::size_t observed_ = 0;
  std::uint64_t position_ = 0;              ///< Of the first case.
  std::shared_ptr<const Parents> parents_;  ///< Keeps those of the drafts alive.
  std::size_t generated_size_ = 0;          ///< The mean in the last batch that had any.
  Feedback feedback_;
  // These never shrink, so that their buffers are used again.
  std::vector<Draft> drafts_;
  std::vector<Case> gathered_;
  std::vector<std::size_t> homes_;  ///< Where in `cases_` each of `gathered_` belongs.
};

}  // namespace outvote
