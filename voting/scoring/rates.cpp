#include "voting/scoring/rates.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/findings/dissent.h"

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
  for (const Trace& trace : record.traces) examined_[trace.stratum.signature] += trace.examined;
}

void RateEstimator::add(const Share& share, const MemberList& charged) {
  const auto cases = static_cast<double>(share.cases);
  for (std::size_t member = 0; member < open_sums_.size(); ++member) {
    if (contains(charged, member)) {
      open_sums_[member].charged += cases;
    } else if (share.explanation.outcome == Explanation::Outcome::unexplained) {
      open_sums_[member].in_doubt += cases;
    }
  }
}

void RateEstimator::close(const Tally& tally) {
  const std::uint64_t unsteered = tally.cases - std::min(tally.cases, tally.steered);
  unsteered_ += unsteered;
  if (!tally.signature.divergent() || tally.cases == 0) return;

  const auto cases = static_cast<double>(tally.cases);
  const auto weight = static_cast<double>(unsteered);
  const double examined = std::min(cases, static_cast<double>(examined_[tally.signature]));
  const MemberList suspects = has_lead(camps_of(tally.signature)) ? dissenters(tally.signature)
                                                                  : participants(tally.signature);
  for (std::size_t member = 0; member < open_sums_.size(); ++member) {
    const Sum all = std::exchange(open_sums_[member], {});
    Sum& sum = unsteered_sums_[member];
    sum.charged += weight * all.charged / cases;
    if (!contains(suspects, member) && all.charged == 0) continue;
    sum.in_doubt += weight * all.in_doubt / cases;
    if (examined == 0) continue;
    const double share = all.charged / std::max(1.0, cases - all.in_doubt);
    const double squares = examined * share * (1 - share);
    // A few cases that agree do not show that all would, so one more counts as typical of all
    // the signatures in which the member dissents.
    const double factor = weight * weight * (1 - examined / cases) / (examined * examined);
    sum.own_variance += factor * squares;
    sum.typical_weight += factor;
    sum.squares += squares;
    sum.signatures += 1;
    sum.charged_signatures += share;
    sum.degrees_of_freedom += examined - 1;
  }
}

void RateEstimator::fill_in(Scorecard& card) const {
  card.unsteered = unsteered_;
  const auto total = static_cast<double>(std::max(unsteered_, 1UL));
  for (Standing& standing : card.ranking) {
    const Sum& sum = unsteered_sums_[standing.member];
    ChargeRate& rate = standing.rate;
    rate.low = rate.high = rate.estimate += sum.charged / total;
    if (!sampled_) continue;
    const auto [low, high] = wilson(rate.estimate * total, total);
    const double typical = (sum.squares + largest_variance) / (sum.degrees_of_freedom + 1);
    const double of_triage =
        z_95 * std::sqrt(sum.own_variance + typical * sum.typical_weight) / total;
    // A case that no trigger fits may be of a new kind, so each signature is one piece of evidence.
    const double doubt =
        sum.signatures == 0 ? 1 : wilson(sum.charged_signatures, sum.signatures).second;
    rate.low = std::max(0.0, rate.estimate - std::hypot(rate.estimate - low, of_triage));
    rate.high = std::min(1.0, rate.estimate + std::hypot(high - rate.estimate, of_triage) +
                                  doubt * sum.in_doubt / total);
  }
}

}  // namespace outvote
