#include "core/suspects/predictors.h"

#include <algorithm>
#include <map>

namespace outvote {

bool are_apart(const Location& one, const Location& other) {
  const auto misses = [](const Footprint& a, const Footprint& b) {
    return !b.marks.empty() && std::ranges::find_first_of(a.rare, b.marks) == a.rare.end();
  };
  return std::ranges::any_of(one.footprints, [&](const Footprint& a) {
    const auto b = std::ranges::find(other.footprints, a.member, &Footprint::member);
    return b != other.footprints.end() && misses(a, *b) && misses(*b, a);
  });
}

bool share_a_suspect_function(const Location& one, const Location& other) {
  const auto function = [](const Suspect& own) { return std::tie(own.file, own.function); };
  return std::ranges::find_first_of(one.suspects, other.suspects, {}, function, function) !=
         one.suspects.end();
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
