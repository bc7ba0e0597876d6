#pragma once

#include <optional>

#include "core/reduce/tokens.h"

namespace outvote {

/// Says where the stretches of a text have gone after an edit, which need not be known.
///
/// From `x=[7,+10];` to `x=+0;`, the `+` has moved, `10` has become `0`, and `7` is gone.
class Alignment {
 public:
  Alignment(BytesView before, BytesView after);

  /// `range` is not empty. Nothing if it was deleted, or rewritten together with what stood beside
  /// it.
  std::optional<Range> follow(Range range) const;

  /// How many bytes were deleted or inserted.
  std::size_t distance() const { return distance_; }

 private:
  void match(BytesView before, Range old, BytesView after, Range now);

  /// By position in the text before, from -1 to its size, each plus one: where that byte is now,
  /// likewise. So the two ends have places too.
  std::vector<std::optional<std::size_t>> images_;
  std::size_t distance_;
};

}  // namespace outvote
