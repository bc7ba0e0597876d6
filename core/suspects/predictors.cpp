#include "core/suspects/predictors.h"

#include <algorithm>
#include <map>

namespace outvote {

bool are_apart(const CoreRecord& one, const CoreRecord& other) {
  if (!one.location || !other.location) return false;
  const Location& a = *one.location;
  const Location& b = *other.location;
  const auto function = [](const Suspect& own) { return std::tie(own.file, own.function); };
  return a.is_precise && b.is_precise &&
         std::ranges::find_first_of(a.predictors, b.predictors) == a.predictors.end() &&
         std::ranges::find_first_of(a.suspects, b.suspects, {}, function, function) ==
             a.suspects.end();
}

std::vector<std::vector<std::size_t>> predicted_together(std::span<const CoreRecord* const> cores) {
  std::map<std::tuple<std::size_t, bool, std::uint64_t>, std::vector<std::size_t>> predicted;
  for (std::size_t index = 0; index < cores.size(); ++index) {
    const CoreRecord& core = *cores[index];
    if (!core.owner || !core.location) continue;
    const bool crashes = core.smallest.signature.status(*core.owner) == Status::crash;
    for (const std::uint64_t branch : core.location->predictors)
      predicted[{*core.owner, crashes, branch}].push_back(index);
  }
  const auto size = [](const auto& entry) { return entry.second.size(); };
  std::vector<std::vector<std::size_t>> sets;
  for (;;) {
    std::erase_if(predicted, [&](const auto& entry) { return size(entry) < 2; });
    if (predicted.empty()) return sets;
    sets.push_back(std::ranges::max_element(predicted, {}, size)->second);
    for (auto& [key, own] : predicted)
      std::erase_if(
          own, [&](std::size_t index) { return std::ranges::binary_search(sets.back(), index); });
  }
}

}  // namespace outvote
