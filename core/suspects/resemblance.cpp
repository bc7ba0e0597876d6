#include "core/suspects/resemblance.h"

#include <algorithm>

#include "core/model/crash.h"

namespace outvote {
namespace {

// `./dev bench faults` is the measure of these.

constexpr double least_likeness = 0.4;
/// Where no sound member bears it out.
constexpr double least_likeness_alone = 0.8;
constexpr double nearly_all = 0.9;

struct Overlap {
  double cosine = 0;
  double share = 0;  ///< Of the first one's weight, in branches that the second takes too.
};

Overlap overlap_of(const Footprint& first, const Footprint& second) {
  Overlap overlap;
  double all = 0;
  auto other = second.weights.begin();
  for (const auto& [branch, weight] : first.weights) {
    all += weight;
    while (other != second.weights.end() && other->first < branch) ++other;
    if (other == second.weights.end() || other->first != branch) continue;
    overlap.cosine += weight * other->second;
    overlap.share += weight;
  }
  overlap.share /= all;
  return overlap;
}

/// One for each member in whose code both have a footprint.
std::vector<Overlap> overlaps_of(const Location& first, const Location& second) {
  std::vector<Overlap> overlaps;
  for (const Footprint& own : first.footprints) {
    const auto other = std::ranges::find(second.footprints, own.member, &Footprint::member);
    if (other != second.footprints.end() && !own.weights.empty() && !other->weights.empty())
      overlaps.push_back(overlap_of(own, *other));
  }
  return overlaps;
}

AnswerView own_answer(const CoreRecord& core) {
  return core.smallest.answers[*core.owner].view();
}

/// Crashes on different lines are different bugs, however alike the way there.
bool end_alike(AnswerView one, AnswerView other) {
  return one.status == Status::crash
             ? other.status == Status::crash && crash_frame(one) == crash_frame(other)
             : other.status != Status::crash;
}

std::optional<Resemblance> resemblance_of(const CoreRecord& plainer, const CoreRecord& other) {
  if (plainer.owner != other.owner) return std::nullopt;
  const std::vector<Overlap> overlaps = overlaps_of(*plainer.location, *other.location);
  Resemblance found;
  for (const Overlap& one : overlaps)
    found.likeness += one.cosine / static_cast<double>(overlaps.size());
  if (found.likeness == 0 || !end_alike(own_answer(plainer), own_answer(other)))
    return std::nullopt;
  const double cosine = std::ranges::min(overlaps, {}, &Overlap::cosine).cosine;
  const bool is_borne_out = overlaps.size() > 1;
  found.is_one_fault =
      is_borne_out ? cosine >= least_likeness
                   : cosine >= least_likeness_alone && own_answer(plainer).status != Status::error;
  found.holds_plainer =
      is_borne_out && std::ranges::min(overlaps, {}, &Overlap::share).share >= nearly_all;
  return found;
}

}  // namespace

bool has_footprint(const CoreRecord& core) {
  return core.owner && core.location && !core.location->footprints.empty() &&
         !core.location->footprints[0].weights.empty();
}

std::vector<Resemblance> resemblances(std::span<const CoreRecord* const> cores) {
  std::vector<Resemblance> all;
  std::vector<std::size_t> earlier;
  for (std::size_t other = 0; other < cores.size(); ++other) {
    if (!has_footprint(*cores[other])) continue;
    for (const std::size_t plainer : earlier) {
      std::optional<Resemblance> found = resemblance_of(*cores[plainer], *cores[other]);
      if (!found) continue;
      found->plainer = plainer;
      found->other = other;
      all.push_back(*found);
    }
    earlier.push_back(other);
  }
  return all;
}

}  // namespace outvote
