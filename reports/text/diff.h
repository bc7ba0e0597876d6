#pragma once

#include <string>
#include <vector>

namespace outvote {

/// The bytes [begin, end) of a text.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const Stretch&) const = default;
};

/// The stretches of `text` that `other` lacks, in order. Both are excerpts. A word, a number or an
/// escape is marked whole, so a stretch never splits a character.
std::vector<Stretch> differing_stretches(std::string_view text, std::string_view other);

}  // namespace outvote
