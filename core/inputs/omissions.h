#pragma once

#include <cstdint>

#include "core/inputs/random.h"

namespace outvote {

/// What one swarm of cases leaves out: a random part of the rules, shapes, edits and dictionary
/// words. With half of a language gone, the other half meets itself far more often, and a common
/// fault is not there to hide a rare one. A value.
class Omissions {
 public:
  /// Something that is left out is drawn again, but no more often than this.
  static constexpr int most_redraws = 8;

  /// Leaves out nothing.
  Omissions() = default;
  /// Leaves out a quarter, a half or three quarters.
  explicit Omissions(Random random) : key_(random.next()), quarters_(1 + random.below(3)) {}

  bool empty() const { return quarters_ == 0; }
  /// `feature` is any number that stands for one thing that could be drawn.
  bool leave_out(std::uint64_t feature) const {
    return !empty() && Random(key_ + feature).below(4) < quarters_;
  }

 private:
  std::uint64_t key_ = 0;
  std::uint64_t quarters_ = 0;
};

}  // namespace outvote
