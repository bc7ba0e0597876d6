#pragma once

#include <bitset>
#include <cstdint>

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

}  // namespace outvote
