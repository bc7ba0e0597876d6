#pragma once

#include <vector>

#include "core/model/bytes.h"

namespace outvote {

// A lenient reading of any text as tokens, lines and bracketed blocks. It never fails: a wrong
// guess only costs a reducer some tries.

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  BytesView in(BytesView text) const { return text.substr(begin, size()); }
};

/// Words, numbers, strings in double quotes, runs of white space, and single other bytes. They
/// cover the text.
std::vector<Range> tokens_of(BytesView text);

/// With their line ends.
std::vector<Range> lines_of(BytesView text);

/// A pair of `()`, `[]` or `{}`.
struct Brackets {
  Range whole;
  std::size_t depth = 0;
  /// What its commas separate, without white space around it.
  std::vector<Range> items;
  /// What its commas and colons separate, likewise: in JSON, the keys and the values.
  std::vector<Range> parts;

  Range inside() const { return {whole.begin + 1, whole.end - 1}; }
};

/// In the order of their opening brackets.
std::vector<Brackets> blocks_of(BytesView text);

/// The whole character that starts at `at`, or one byte if that is no UTF-8.
BytesView character_at(BytesView text, std::size_t at);

Range trimmed(BytesView text, Range range);

/// The number, or else the name, that holds the letter or digit at `at`.
Range word_around(BytesView text, std::size_t at);

}  // namespace outvote
