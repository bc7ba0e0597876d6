#pragma once

#include <functional>
#include <span>

#include "core/model/example.h"
#include "core/model/judge.h"
#include "core/timing/runner.h"
#include "core/timing/timing.h"

namespace outvote {

/// The verdict on one step of a case, with any ruling applied.
using Decide = std::function<Verdict(const Example&)>;

/// Votes on every step of every repeat of one case, and says whose times may stand. Used by one
/// thread at a time. Its arguments must outlive it.
class LapReview {
 public:
  LapReview(const Judge& judge, const Decide& decide, const Case& subject, std::size_t members);

  /// `laps` holds one lap per member. One with no answers did not take part.
  void review(std::span<const Lap> laps);

  /// The outcome and its reason so far, without times.
  const Timing& standing(std::size_t member) const { return standings_[member]; }

  /// Whether any verdict called for attention.
  bool open() const { return open_; }

 private:
  void review_member(std::size_t member, const Verdict& verdict);
  /// Keeps the first reason for the gravest outcome.
  void mark(std::size_t member, Timing::Outcome outcome, std::string_view reason);

  const Judge& judge_;
  const Decide& decide_;
  Example example_;  ///< The step under review.
  std::vector<Lap> first_laps_;
  std::vector<Timing> standings_;
  std::size_t repeat_ = 0;
  bool open_ = false;
};

}  // namespace outvote
