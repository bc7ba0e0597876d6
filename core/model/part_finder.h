#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// The bytes in [begin, end) match one rule of a grammar.
struct TextPart {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<std::uint32_t> rule;  ///< Nothing for an item of a repetition.
};

/// What a Generator can be as well, if it can parse any text of its language. Safe to use from
/// several threads.
class PartFinder {
 public:
  virtual ~PartFinder() = default;

  /// In no particular order. Empty for a text outside the language.
  virtual std::vector<TextPart> parts_of(BytesView input) const = 0;
};

}  // namespace outvote
