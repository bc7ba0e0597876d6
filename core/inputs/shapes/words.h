#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "core/inputs/shapes/grammar.h"
#include "core/model/bytes.h"

/// The lexical parts of a shapes file. Names are ASCII, whatever the locale.
namespace outvote::shapes {

constexpr std::string_view blanks = " \t";

constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_word_character(char c) {
  return is_upper(c) || is_lower(c) || is_digit(c) || c == '_';
}

inline bool is_word(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_character);
}

/// The name of a type or a kind.
inline bool is_capitalised(std::string_view text) {
  return is_word(text) && is_upper(text[0]);
}

/// The name of a context or a label.
inline bool is_lower_word(std::string_view text) {
  return is_word(text) && is_lower(text[0]);
}

inline std::string_view indentation(std::string_view line) {
  return line.substr(0, line.find_first_not_of(blanks));
}

/// Splits at blanks, except between double quotes.
inline std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    const std::size_t from = text[0] == '"' ? text.find('"', 1) : 0;
    words.push_back(text.substr(0, text.find_first_of(blanks, from)));
  }
  return words;
}

/// Nothing unless `text` is a decimal integer that fits 64 bits, signed or unsigned.
inline std::optional<Integer> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > 20 || !std::ranges::all_of(text, is_digit)) {
    return std::nullopt;
  }
  Integer value = 0;
  for (const char digit : text) {
    value = value * 10 + (digit - '0');
  }
  if (value > (negative ? Integer{1} << 63 : Integer{UINT64_MAX})) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace outvote::shapes
