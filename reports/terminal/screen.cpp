#include "reports/terminal/screen.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace outvote {
namespace {

constexpr std::size_t least_room = 20;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string painted(const Cell& cell) {
  static constexpr std::array<int, 6> code_by_tone = {0, 1, 2, 32, 31, 33};
  if (cell.tone == Tone::plain || cell.text.empty()) return cell.text;
  return fmt::format("\x1b[{}m{}\x1b[0m", code_by_tone.at(static_cast<std::size_t>(cell.tone)),
                     cell.text);
}

Cell spaces(std::size_t count) {
  return {std::string(count, ' ')};
}

}  // namespace

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) == 1 && environment("TERM") != "dumb";
}

TerminalStyle TerminalStyle::of(int descriptor) {
  TerminalStyle style;
  style.colour = is_capable_terminal(descriptor) && environment("NO_COLOR").empty();
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return style;
  if (size.ws_col > 0) style.width = size.ws_col;
  if (size.ws_row > 0) style.height = size.ws_row;
  return style;
}

std::size_t Screen::room(std::size_t used) const {
  return std::max(style_.width, used + least_room) - used;
}

void Screen::line(const std::vector<Cell>& cells) {
  std::string text;
  for (const Cell& cell : cells) text += style_.colour ? painted(cell) : cell.text;
  text_ += without_ci_commands(std::move(text)) + '\n';
}

void Screen::paragraph(const Phrase& text, Tone tone, const Cell& lead) {
  const std::size_t indent = columns(lead.text);
  Cell margin = lead;
  for (const std::string& part : wrap(text.plain(), room(indent))) {
    line({margin, {part, tone}});
    margin = spaces(indent);
  }
}

void Screen::table(const std::vector<std::vector<Cell>>& rows, std::string_view alignment,
                   std::size_t indent) {
  std::vector<std::size_t> widths(alignment.size());
  for (const std::vector<Cell>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], columns(row[column].text));
    }
  }
  for (const std::vector<Cell>& row : rows) {
    std::vector<Cell> cells;
    std::size_t gap = indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t padding = widths[column] - columns(row[column].text);
      const bool right = alignment[column] == '>';
      cells.push_back(spaces(gap + (right ? padding : 0)));
      cells.push_back(row[column]);
      gap = 2 + (right ? 0 : padding);
    }
    line(cells);
  }
}

}  // namespace outvote
