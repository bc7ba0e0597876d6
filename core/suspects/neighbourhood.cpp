#include "core/suspects/neighbourhood.h"

#include <algorithm>

namespace outvote {
namespace {

/// Three times as many find the faulty function no more often.
constexpr std::size_t most_failing = 16;
constexpr std::size_t most_passing = 24;
/// The neighbours of a large core are not worth their room in the store.
constexpr std::size_t most_bytes = std::size_t{16} << 10;

/// Evenly spread, and in their order.
std::vector<Bytes> some_of(std::span<const Case> cases, std::size_t most) {
  std::vector<Bytes> inputs;
  std::size_t bytes = 0;
  const std::size_t count = std::min(cases.size(), most);
  for (std::size_t index = 0; index < count && bytes < most_bytes; ++index) {
    const Case& one = cases[index * cases.size() / count];
    if (one.is_sequence() || std::ranges::count(inputs, one.input) > 0) continue;
    bytes += inputs.emplace_back(one.input).size();
  }
  return inputs;
}

}  // namespace

Neighbourhood neighbourhood_of(std::span<const Case> failing, std::span<const Case> passing) {
  return {some_of(failing, most_failing), some_of(passing, most_passing)};
}

}  // namespace outvote
