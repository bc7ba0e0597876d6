#include "core/model/bytes.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

namespace outvote {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::uint8_t not_hex = 0xff;

constexpr auto hex_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_hex);
  for (std::uint8_t i = 0; i < 16; ++i) {
    values[static_cast<std::uint8_t>(hex_digits[i])] = i;
    values[static_cast<std::uint8_t>("0123456789ABCDEF"[i])] = i;
  }
  return values;
}();

}  // namespace

void append_hex(std::string& out, BytesView bytes) {
  const std::size_t start = out.size();
  out.resize(start + 2 * bytes.size());
  char* next = out.data() + start;
  for (const unsigned char byte : bytes) {
    *next++ = hex_digits[byte >> 4];
    *next++ = hex_digits[byte & 15];
  }
}

BytesView take_until(BytesView& text, char separator) {
  const BytesView head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

BytesView trim(BytesView text, BytesView blanks) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

void replace_all(Bytes& text, BytesView from, BytesView to) {
  std::size_t found = text.find(from);
  if (found == Bytes::npos) return;
  Bytes result;
  std::size_t copied = 0;
  for (; found != Bytes::npos; found = text.find(from, copied)) {
    result.append(text, copied, found - copied).append(to);
    copied = found + from.size();
  }
  text = std::move(result.append(text, copied));
}

std::vector<BytesView> pieces_of(BytesView text, char separator) {
  std::vector<BytesView> pieces;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(separator, begin), text.size());
    if (end > begin) pieces.push_back(text.substr(begin, end - begin));
  }
  return pieces;
}

std::string to_hex(BytesView bytes) {
  std::string hex;
  append_hex(hex, bytes);
  return hex;
}

bool append_from_hex(Bytes& out, std::string_view hex) {
  if (hex.size() % 2 != 0) return false;
  const std::size_t start = out.size();
  out.resize(start + hex.size() / 2);
  char* next = out.data() + start;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    const std::uint8_t high = hex_values[static_cast<std::uint8_t>(hex[i])];
    const std::uint8_t low = hex_values[static_cast<std::uint8_t>(hex[i + 1])];
    if ((high | low) == not_hex) {
      out.resize(start);
      return false;
    }
    *next++ = static_cast<char>(high << 4 | low);
  }
  return true;
}

std::optional<Bytes> from_hex(std::string_view hex) {
  Bytes bytes;
  if (!append_from_hex(bytes, hex)) return std::nullopt;
  return bytes;
}

void append_base64(std::string& out, BytesView bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const BytesView group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      out += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
}

std::uint64_t hash_bytes(BytesView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::optional<CodePoint> decode_utf8(BytesView text) {
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return CodePoint{lead, 1};
  const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return std::nullopt;
  char32_t value = lead & (0x7f >> size);
  for (std::size_t i = 1; i < size; ++i) {
    const auto byte = static_cast<std::uint8_t>(text[i]);
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    value = value << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> least = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < least[size] || value > 0x10ffff || surrogate) return std::nullopt;
  return CodePoint{value, size};
}

void append_utf8(Bytes& out, char32_t code_point) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  const int tail = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out += static_cast<char>(0xff80 >> tail | code_point >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) {
    out += static_cast<char>(0x80 | (code_point >> (6 * i) & 0x3f));
  }
}

bool is_utf8(BytesView text) {
  while (const auto code_point = decode_utf8(text)) text.remove_prefix(code_point->size);
  return text.empty();
}

}  // namespace outvote
