#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/inputs/random.h"
#include "core/model/generator.h"

namespace outvote {

/// A case that is kept so that others can be made from it.
struct Parent {
  std::uint64_t position = 0;  ///< Where it stood in its run, which identifies it.
  Case subject;
  std::vector<ChoiceSpan> spans;  ///< Of its choices.
};

/// The parents that one round draws from. Threads may share it once it is filled.
class Parents {
 public:
  /// `weight` must be positive.
  void add(std::shared_ptr<const Parent> parent, std::uint32_t weight) {
    parents_.push_back(std::move(parent));
    ends_.push_back(total() + weight);
  }

  std::size_t size() const { return parents_.size(); }

  /// As often as its weight says. There must be one.
  const Parent& pick(Random& random) const {
    // `std::upper_bound` would branch at each step, and a random point defeats every prediction.
    const std::uint64_t point = random.below(total());
    std::size_t first = 0;
    for (std::size_t count = ends_.size(); count > 1; count -= count / 2) {
      first += count / 2 * static_cast<std::size_t>(ends_[first + count / 2 - 1] <= point);
    }
    return *parents_[first];
  }

 private:
  std::uint64_t total() const { return ends_.empty() ? 0 : ends_.back(); }

  std::vector<std::shared_ptr<const Parent>> parents_;
  std::vector<std::uint64_t> ends_;  ///< The running sum of the weights.
};

}  // namespace outvote
