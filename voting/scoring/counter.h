#pragma once

#include "core/model/scorecard.h"
#include "voting/scoring/shares.h"

namespace outvote {

/// Fills in a scorecard's counts: the verdicts, the agreement matrix, the standings in the panel's
/// order, and the cases of its findings. These must be final, and stay in place while this lives.
class Counter {
 public:
  Counter(Scorecard& card, const Judge& judge);

  /// Counts the votes on one signature as they were cast, less those that triage dismissed. Charges
  /// each member at most once for each case, to the one of its findings that explains it.
  void count(const Tally& tally, const Shares& shares);

  /// Comes last. Gives each rate the interval that another seed would fall in.
  void finish();

  std::uint64_t invalid() const { return invalid_; }
  std::uint64_t not_repeated() const { return not_repeated_; }

 private:
  void count_votes(const Tally& tally, std::uint64_t dismissed);
  void charge(const Shares& shares);
  void charge(Finding& finding, const Share& share);

  Scorecard& card_;
  const Judge& judge_;
  std::multimap<std::string, Finding*> by_core_;
  std::vector<std::uint64_t> unsteered_charges_;  ///< By member.
  std::uint64_t invalid_ = 0;
  std::uint64_t not_repeated_ = 0;
};

}  // namespace outvote
