#pragma once

// reports/text has the pieces of text from which every report is made. Inputs, answers and names
// come from programs under test, so none of them is shown as it came.
//
// Say an answer is `a`, an escape character and 5,000 more bytes. `printable`, below, spells out
// the escape, so that it cannot act on a terminal. `excerpt` (excerpt.h) also cuts the answer to a
// width, around the byte that matters. A Phrase (phrase.h) then holds it as a literal within a
// sentence, which each format sets off and escapes in its own way.
// - lists.h writes "a, b and 7 more".
// - commands.h writes the shell commands that reports suggest.
// - layout.h names every file in the output folder.

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

// What cannot be seen is shown between angle quotes: ‹LF›, ‹U+202E›, or ‹0xff› for a byte that is
// not UTF-8. Backslash escapes would be mistaken for those of the format under test. Every
// function here is safe to call from several threads.

/// Foreign prose, such as a name or a message, as one line of valid UTF-8 that cannot act on a
/// terminal. Applying it twice changes nothing.
std::string printable(BytesView text);

/// As `printable`, but keeps line ends and tabs.
std::string printable_lines(BytesView text);

/// Printable text for a log. A CI system runs a line such as `::error::`, and `##[` or `##vso[`
/// anywhere, so there one sign is shown as an escape.
std::string without_ci_commands(std::string text);

/// Whether it is all ASCII letters, digits, punctuation and spaces, and so shown as it is.
bool is_plain_ascii(BytesView text);

/// How much is shown as an escape.
enum class Fidelity : std::uint8_t {
  prose,  ///< Controls and invisible characters.
  exact,  ///< Also combining marks, U+FFFD and the opening angle quote: no two texts look alike.
};

/// One character, or one byte that is not UTF-8, as it is shown.
struct Glyph {
  std::string text;
  std::size_t size;  ///< The bytes that it stands for.
};

/// `text` must not be empty.
Glyph first_glyph(BytesView text, Fidelity fidelity);

/// About how many columns a terminal gives to printable text.
std::size_t columns(std::string_view text);

/// Breaks printable text at spaces. A word that is wider than `width` gets a line of its own.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

/// "1,234,567".
std::string grouped(std::uint64_t number);

/// "1 case", "2,000 cases". `noun` must take a plain s.
std::string counted(std::uint64_t number, std::string_view noun);

/// "2.5 s", "3 min 20 s", "2 h 5 min".
std::string duration_text(double seconds);

}  // namespace outvote
