#include "reports/text/text.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace outvote {
namespace {

bool matches(BytesView character, const RE2& pattern) {
  return RE2::FullMatch({character.data(), character.size()}, pattern);
}

bool is_mark(BytesView character) {
  static const RE2 mark(R"(\pM)");
  return matches(character, mark);
}

/// Goes by what is known to be visible, so that unassigned and private characters are escaped too.
bool is_visible(BytesView character, Fidelity fidelity) {
  static const RE2 graphic(R"([\pL\pM\pN\pP\pS])");
  // Fillers and selectors, which Unicode classes as graphic though they draw nothing.
  static const RE2 blank(R"([\x{34f}\x{115f}\x{1160}\x{17b4}\x{17b5}\x{180b}-\x{180f}\x{2800})"
                         R"(\x{3164}\x{fe00}-\x{fe0f}\x{ffa0}\x{fffc}\x{e0100}-\x{e01ef}])");
  if (!matches(character, graphic) || matches(character, blank)) return false;
  if (fidelity == Fidelity::prose) return true;
  return character != "‹" && character != "\uFFFD" && !is_mark(character);
}

std::string escape(char32_t value) {
  switch (value) {
    case '\0':
      return "‹NUL›";
    case '\t':
      return "‹TAB›";
    case '\n':
      return "‹LF›";
    case '\r':
      return "‹CR›";
    case '\x1b':
      return "‹ESC›";
    default:
      return fmt::format("‹U+{:04X}›", static_cast<std::uint32_t>(value));
  }
}

std::string escape_all_but(BytesView text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const bool keep = kept.find(text.front()) != std::string_view::npos;
    const Glyph glyph = keep ? Glyph{{text.front()}, 1} : first_glyph(text, Fidelity::prose);
    shown += glyph.text;
    text.remove_prefix(glyph.size);
  }
  return shown;
}

/// The main blocks of East Asian scripts and of emoji.
bool is_wide(char32_t value) {
  using Range = std::pair<char32_t, char32_t>;
  static constexpr std::array ranges = {
      Range{0x1100, 0x115f}, Range{0x2e80, 0xa4cf},   Range{0xac00, 0xd7a3},
      Range{0xf900, 0xfaff}, Range{0xfe30, 0xfe6f},   Range{0xff00, 0xff60},
      Range{0xffe0, 0xffe6}, Range{0x1f300, 0x1faff}, Range{0x20000, 0x3fffd}};
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](Range range) { return range.first <= value && value <= range.second; });
}

}  // namespace

Glyph first_glyph(BytesView text, Fidelity fidelity) {
  const std::optional<CodePoint> point = decode_utf8(text);
  if (!point) return {fmt::format("‹0x{}›", to_hex(text.substr(0, 1))), 1};
  const BytesView character = text.substr(0, point->size);
  const bool visible = point->size == 1 ? point->value >= ' ' && point->value <= '~'
                                        : is_visible(character, fidelity);
  return {visible ? std::string(character) : escape(point->value), point->size};
}

bool is_plain_ascii(BytesView text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

std::string printable(BytesView text) {
  return is_plain_ascii(text) ? std::string(text) : escape_all_but(text, "");
}

std::string printable_lines(BytesView text) {
  return escape_all_but(text, "\n\t");
}

std::string without_ci_commands(std::string text) {
  static const RE2 at_start(R"((?m)^([ \t]*)::(.*::))");
  static const RE2 anywhere(R"(##(vso|teamcity)?\[)");
  RE2::GlobalReplace(&text, at_start, R"(\1‹U+003A›:\2)");
  RE2::GlobalReplace(&text, anywhere, R"(##\1‹U+005B›)");
  return text;
}

std::size_t columns(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  std::size_t total = 0;
  while (!text.empty()) {
    const CodePoint point = decode_utf8(text).value_or(CodePoint{'?', 1});
    if (point.size == 1 || !is_mark(text.substr(0, point.size))) {
      total += is_wide(point.value) ? 2 : 1;
    }
    text.remove_prefix(point.size);
  }
  return total;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (lines.empty() || columns(lines.back()) + 1 + columns(word) > width) {
      lines.emplace_back(word);
    } else {
      lines.back().append(" ").append(word);
    }
  }
  return lines;
}

std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string duration_text(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{:.1f} s", seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace outvote
