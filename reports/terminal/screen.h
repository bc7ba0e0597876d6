#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reports/terminal/terminal.h"
#include "reports/text/phrase.h"

namespace outvote {

/// The columns by which the details of a vote or a finding are indented.
inline constexpr std::size_t detail_indent = 4;

/// Whether `descriptor` is a terminal that understands escape sequences.
bool is_capable_terminal(int descriptor);

enum class Tone : std::uint8_t { plain, strong, faint, good, bad, open };

/// Printable text, and the tone it is shown in.
struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

/// Builds text for a terminal, line by line. It is the only source of colour.
class Screen {
 public:
  explicit Screen(TerminalStyle style) : style_(style) {}

  /// The columns that are left after `used`.
  std::size_t room(std::size_t used) const;

  /// The cells side by side, on a line that is never broken.
  void line(const std::vector<Cell>& cells = {});

  /// `text` after `lead`, broken into lines that fit and that all start in the same column.
  void paragraph(const Phrase& text, Tone tone = Tone::plain, const Cell& lead = {});

  /// Each column is as wide as its widest cell. `alignment` has a `<` or a `>` per column.
  void table(const std::vector<std::vector<Cell>>& rows, std::string_view alignment,
             std::size_t indent);

  const std::string& text() const { return text_; }

 private:
  TerminalStyle style_;
  std::string text_;
};

}  // namespace outvote
