#pragma once

#include <span>

#include "core/model/core_record.h"

namespace outvote {

/// What the footprints of two cores of one owner say of whether they are one bug.
///
/// Say a parser refuses `0e+0` and `[]`, and both fall through to one line. They are alike in its
/// code. But a parser that is right reads `+` and `[` in different places, so they are not in that.
struct Resemblance {
  std::size_t plainer = 0;  ///< Its place among the cores.
  std::size_t other = 0;
  /// From 0 to 1: the cosine of their weights, as a mean over the members that have both.
  double likeness = 0;
  bool is_one_fault = false;  ///< They are alike in each member's code.
  /// The other takes nearly all that goes with the plainer's fault, and maybe more. So `^1,>0`
  /// holds `^1`, although the comma has rare branches of its own.
  bool holds_plainer = false;
};

/// Whether its owner's coverage shows anything of its fault.
bool has_footprint(const CoreRecord& core);

/// For each two of `cores`, which are in the order of plainness, that have a branch in common. A
/// crash has none in common with a wrong answer, nor with a crash on another line.
std::vector<Resemblance> resemblances(std::span<const CoreRecord* const> cores);

}  // namespace outvote
