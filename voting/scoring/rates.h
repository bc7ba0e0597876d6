#pragma once

#include <map>
#include <vector>

#include "core/model/scorecard.h"
#include "voting/scoring/shares.h"

namespace outvote {

/// Estimates what share of a run's unsteered cases is charged to each member.
///
/// Say 100 of 10,000 unsteered cases have one signature, and triage traced 60% of those to findings
/// that blame a member. Then 60 count against it, and its rate is 0.6%. Three things make that
/// uncertain, and the interval holds them all: another seed draws other cases; triage examines only
/// some; and the unexplained cases in which it dissents may be its fault, as often as the explained
/// ones may.
class RateEstimator {
 public:
  explicit RateEstimator(const RunRecord& record);

  /// Takes the shares of one signature, each with those that were charged for it.
  void add(const Share& share, const MemberList& charged);

  /// Ends that signature.
  void close(const Tally& tally);

  /// Adds to the rate of each standing, and sets its interval.
  void fill_in(Scorecard& card) const;

 private:
  struct Sum {
    double charged = 0;
    double borrowed = 0;  ///< Charged, but only by what steered cases showed.
    double in_doubt = 0;
    // The variance of `charged` from examining only some, and what it is estimated from.
    double own_variance = 0;
    double typical_weight = 0;
    double squares = 0;
    double degrees_of_freedom = 0;
    // The examined signatures in which it dissents, and the part of those that it was charged for.
    double signatures = 0;
    double charged_signatures = 0;
  };

  /// The unsteered cases of a signature that were examined, and how many each stands for.
  struct Examined {
    double count = 0;
    double weights = 0;
    double squared_weights = 0;
  };

  bool sampled_;
  std::map<Signature, Examined> examined_;
  std::uint64_t unsteered_ = 0;
  std::vector<Sum> unsteered_sums_;  ///< By member.
  std::vector<Sum> open_sums_;       ///< By member, of the open signature.
  double open_explained_ = 0;        ///< Its cases that are not in doubt.
};

}  // namespace outvote
