#pragma once

#include <functional>
#include <optional>

#include "core/execution/instance_set.h"
#include "core/model/finding.h"
#include "core/model/listing.h"

// A follow-up is one more step, sent after answers have differed, whose answer lists what lies
// behind them. It is no part of the case: nothing votes on it, and reduction never sees it.

namespace outvote {

/// The follow-up that a member offers after a step of a case, if any.
using FollowUpOffer =
    std::function<std::optional<Step>(std::size_t member, const Case& subject, std::size_t step)>;

/// Asks implementations for follow-ups. Used by one thread at a time. `roster` must outlive it.
class FollowUps {
 public:
  FollowUps(const Roster& roster, FollowUpOffer offer, const std::atomic<bool>* stop)
      : roster_(roster), offer_(std::move(offer)), stop_(stop) {}

  /// Replays `subject` up to `step`, then asks. Nothing if the member offers no
  /// follow-up, fails, or no longer gives `answer`: the listing would be of something else.
  std::optional<Listing> ask(std::size_t member, const Case& subject, std::size_t step,
                             const Answer& answer);

  /// The entries that differ among those that gave a value. Empty unless two values differ.
  Listings ask(const Example& example);

 private:
  const Roster& roster_;
  FollowUpOffer offer_;
  const std::atomic<bool>* stop_;
  std::unique_ptr<InstanceSet> instances_;  ///< Null until somebody is asked.
};

/// The steps of `subject` up to and with `step`, and then `question`.
Case followed_by(const Case& subject, std::size_t step, Step question);

/// Replaces each dissenter's differences by those between its listing and that of the leading camp.
void add_differences(Vote& vote, const Listings& listings);

}  // namespace outvote
