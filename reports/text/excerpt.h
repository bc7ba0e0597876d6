#pragma once

#include <string>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// The most columns for an implementation's version.
inline constexpr std::size_t version_width = 60;

struct ExcerptOptions {
  std::size_t width = 120;  ///< The most columns, marks included. Less than 24 counts as 24.
  std::size_t focus = 0;    ///< The offset of a byte that must be in view if the value is cut.
  std::size_t lines = 1;    ///< With more than 1, line ends are kept, and `width` is the total.
};

/// An input or a value as a reader sees it: printable, and unlike that of any other value unless
/// it is cut. It is ‹empty›, or text with escapes, or ‹hex› and pairs of digits for mostly binary
/// data. A space at either end is ‹SP›, and ‹…› stands for what was cut.
struct Excerpt {
  std::string text;
  bool cut = false;
};

/// Takes time by the size of the excerpt, not of the value.
Excerpt excerpt(BytesView value, ExcerptOptions options = {});

/// As `excerpt`, for an input. One with parts is shown part by part, each after its name, and
/// `focus` is then where each first differs from its like in `unlike`.
Excerpt case_excerpt(BytesView input, ExcerptOptions options, BytesView unlike = {});

/// The bytes of an input, or of its parts together.
std::size_t case_size(BytesView input);

/// As `excerpt`, for an error's text. If that is too long it loses its middle, since a message
/// often names its source first and the reason last.
Excerpt message_excerpt(BytesView message, ExcerptOptions options);

/// Cuts text that is printable already, such as several excerpts in a row, to `width` columns. To
/// make an excerpt of it would escape its escapes.
std::string shortened(std::string_view shown, std::size_t width);

/// The start of foreign prose that has lines, such as a disassembly. Its tabs are kept.
Excerpt first_lines(BytesView text, std::size_t lines);

/// Offsets and hex digits, sixteen bytes a line, for at most the first `most` bytes.
std::string hex_dump(BytesView value, std::size_t most);

/// The offset in `a` of the first byte that differs, or of the end of the shorter if none does. The
/// lines that mark a value are passed over.
std::size_t first_difference(BytesView a, BytesView b);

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
