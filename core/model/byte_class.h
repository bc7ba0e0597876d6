#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>

namespace outvote {

enum class ByteClass : std::uint8_t { digit, lower, upper, space, punctuation, control, high };

constexpr ByteClass class_of(unsigned char byte) {
  if (byte >= '0' && byte <= '9') return ByteClass::digit;
  if (byte >= 'a' && byte <= 'z') return ByteClass::lower;
  if (byte >= 'A' && byte <= 'Z') return ByteClass::upper;
  if (byte == ' ') return ByteClass::space;
  if (byte >= 0x80) return ByteClass::high;
  return byte < ' ' || byte == 0x7f ? ByteClass::control : ByteClass::punctuation;
}

/// A set of byte values.
using ByteSet = std::bitset<256>;

inline ByteSet members_of(ByteClass kind) {
  ByteSet set;
  for (unsigned byte = 0; byte < set.size(); ++byte) set[byte] = class_of(byte) == kind;
  return set;
}

constexpr bool is_alphanumeric(unsigned char byte) {
  return class_of(byte) <= ByteClass::upper;
}

constexpr bool in_word(char c) {
  return is_alphanumeric(c) || c == '_' || class_of(c) == ByteClass::high;
}

constexpr std::size_t word_end(std::string_view text, std::size_t at) {
  while (at < text.size() && in_word(text[at])) ++at;
  return at;
}

/// Whether `word` stands in `text`, and not only as a part of a longer one. It may have signs in
/// it, as `max-age` has.
constexpr bool holds_word(std::string_view text, std::string_view word) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !in_word(text[at - 1])) && word_end(text, end) == end) return true;
  }
  return false;
}

}  // namespace outvote
