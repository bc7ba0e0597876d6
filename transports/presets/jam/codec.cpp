#include "transports/presets/jam/codec.h"

#include <blake2.h>

#include <bit>

namespace outvote::jam {

Bytes blake2b(BytesView bytes) {
  Bytes digest(hash_size, '\0');
  ::blake2b(reinterpret_cast<std::uint8_t*>(digest.data()), bytes.data(), nullptr, digest.size(),
            bytes.size(), 0);
  return digest;
}

BytesView Reader::fail() {
  good_ = false;
  rest_ = {};
  return {};
}

Bytes encode_natural(std::uint64_t value) {
  int length = 0;
  while (length < 8 && value >> (7 * (length + 1)) != 0) ++length;
  const std::uint64_t high = length == 8 ? 0 : value >> (8 * length);
  Bytes bytes(1, static_cast<char>((0xff00U >> length) | high));
  for (int byte = 0; byte < length; ++byte) bytes += static_cast<char>(value >> (8 * byte));
  return bytes;
}

BytesView Reader::take(std::uint64_t size) {
  if (size > rest_.size()) return fail();
  const BytesView head = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return head;
}

std::uint64_t Reader::fixed(std::size_t size) {
  std::uint64_t value = 0;
  int shift = 0;
  for (const unsigned char byte : take(size)) {
    value |= std::uint64_t{byte} << shift;
    shift += 8;
  }
  return value;
}

std::uint64_t Reader::natural() {
  const auto first = static_cast<std::uint8_t>(fixed(1));
  const int length = std::countl_one(first);
  const std::uint64_t low = fixed(length);
  if (length == 8) return low;
  const std::uint64_t high = first & (0x7fU >> length);
  return high << (8 * length) | low;
}

BytesView Reader::sequence(std::size_t item_size) {
  const std::uint64_t count = natural();
  return count > rest_.size() / item_size ? fail() : take(count * item_size);
}

BytesView Reader::optional(std::size_t size) {
  const std::uint64_t present = fixed(1);
  return present > 1 ? fail() : take(present * size);
}

}  // namespace outvote::jam
