#include "voting/scoring/rates.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/model/dissent.h"

namespace outvote {
namespace {

constexpr double z_95 = 1.96;
/// Of anything that is either 0 or 1.
constexpr double largest_variance = 0.25;

/// The ends of Wilson's interval for `count` of `total`.
std::pair<double, double> wilson(double count, double total) {
  const double squared = z_95 * z_95;
  const double centre = (count + squared / 2) / (total + squared);
  const double spread = std::max(0.0, count * (total - count) / total) + squared / 4;
  const double half = z_95 * std::sqrt(spread) / (total + squared);
  return {count == 0 ? 0 : centre - half, centre + half};
}

}  // namespace

RateEstimator::RateEstimator(const RunRecord& record)
    : sampled_(record.run.sampled),
      unsteered_sums_(record.run.members.size()),
      open_sums_(record.run.members.size()) {
  std::map<Stratum, double> traced;
  for (const Trace& trace : record.traces)
    traced[trace.stratum] += static_cast<double>(trace.cases);
  for (const Trace& trace : record.traces) {
    if (trace.stratum.steered || trace.cases == 0 || trace.examined == 0) continue;
    const auto waiting = record.waiting.find(trace.stratum);
    const double more = waiting == record.waiting.end() ? 0 : static_cast<double>(waiting->second);
    const double cases = static_cast<double>(trace.cases) * (1 + more / traced[trace.stratum]);
    Examined& examined = examined_[trace.stratum.signature];
    examined.count += static_cast<double>(trace.examined);
    examined.weights += cases;
    examined.squared_weights += cases * cases / static_cast<double>(trace.examined);
  }
}

void RateEstimator::add(const Share& share, const MemberList& charged) {
  if (share.steered) return;
  const auto cases = static_cast<double>(share.cases);
  const bool in_doubt =
      share.borrowed || share.explanation.outcome == Explanation::Outcome::unexplained;
  if (!in_doubt) open_explained_ += cases;
  for (std::size_t member = 0; member < open_sums_.size(); ++member) {
    Sum& sum = open_sums_[member];
    if (contains(charged, member)) {
      (share.borrowed ? sum.borrowed : sum.charged) += cases;
    } else if (in_doubt) {
      sum.in_doubt += cases;
    }
  }
}

void RateEstimator::close(const Tally& tally) {
  unsteered_ += tally.cases - std::min(tally.cases, tally.steered);
  if (!tally.signature.divergent()) return;

  const double cases = std::exchange(open_explained_, 0);
  const Examined& sample = examined_[tally.signature];
  // Examined cases that stand for unequal numbers of others tell as much as fewer would.
  const double examined = sample.count == 0 || cases == 0
                              ? 0
                              : sample.weights * sample.weights / sample.squared_weights;
  const MemberList suspects = suspects_in(tally.signature);
  for (std::size_t member = 0; member < open_sums_.size(); ++member) {
    const Sum own = std::exchange(open_sums_[member], {});
    Sum& sum = unsteered_sums_[member];
    sum.charged += own.charged;
    sum.borrowed += own.borrowed;
    if (!contains(suspects, member) && own.charged == 0) continue;
    sum.in_doubt += own.in_doubt;
    if (examined == 0) continue;
    const double share = own.charged / cases;
    const double squares = examined * share * (1 - share);
    // A few cases that agree do not show that all would, so one more counts as typical of all
    // the signatures in which the member dissents.
    const double factor = cases * std::max(0.0, cases - sample.count) / (examined * examined);
    sum.own_variance += factor * squares;
    sum.typical_weight += factor;
    sum.squares += squares;
    sum.degrees_of_freedom += examined - 1;
    sum.signatures += 1;
    sum.charged_signatures += share;
  }
}

void RateEstimator::fill_in(Scorecard& card) const {
  card.unsteered = unsteered_;
  const auto total = static_cast<double>(std::max(unsteered_, 1UL));
  for (Standing& standing : card.ranking) {
    const Sum& sum = unsteered_sums_[standing.member];
    ChargeRate& rate = standing.rate;
    rate.low = rate.high = rate.estimate += (sum.charged + sum.borrowed) / total;
    if (!sampled_) continue;
    const auto [low, high] = wilson(rate.estimate * total, total);
    const double typical = (sum.squares + largest_variance) / (sum.degrees_of_freedom + 1);
    const double of_triage =
        z_95 * std::sqrt(sum.own_variance + typical * sum.typical_weight) / total;
    // A case that no trigger fits may be of a new kind, so each signature is one piece of evidence.
    const double doubt =
        sum.signatures == 0 ? 1 : wilson(sum.charged_signatures, sum.signatures).second;
    rate.low = std::max(
        0.0, rate.estimate - std::hypot(rate.estimate - low, of_triage) - sum.borrowed / total);
    rate.high = std::min(1.0, rate.estimate + std::hypot(high - rate.estimate, of_triage) +
                                  doubt * sum.in_doubt / total);
  }
}

}  // namespace outvote
