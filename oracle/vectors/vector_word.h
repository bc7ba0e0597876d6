#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "oracle/vectors/vector.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

/// Test vectors, by their inputs. Each step of a sequence counts as a vector on the steps up to it.
class VectorIndex {
 public:
  VectorIndex(std::vector<TestVector> vectors, bool partial);

  const std::vector<TestVector>& vectors() const { return vectors_; }

  /// What the first vector on the example's input says of its answers.
  std::optional<VectorWord> word_on(const Example& example, const Judge& judge) const;

 private:
  struct Place {
    std::size_t vector = 0;
    std::size_t step = 0;
  };

  std::vector<TestVector> vectors_;
  bool partial_;
  std::map<std::uint64_t, Place> by_input_;
};

}  // namespace outvote
