#pragma once

#include <cstdint>

#include "core/model/bytes.h"

namespace outvote::jam {

inline constexpr std::size_t hash_size = 32;

/// Blake2b with a 256-bit digest.
Bytes blake2b(BytesView bytes);

/// The inverse of `Reader::natural`.
Bytes encode_natural(std::uint64_t value);

/// Reads the JAM codec (Gray Paper, appendix C) from bytes that outlive it. Past the end, or after
/// anything malformed, it gives empty values and is no longer `good`.
class Reader {
 public:
  explicit Reader(BytesView bytes) : rest_(bytes) {}

  BytesView take(std::uint64_t size);
  /// Little-endian, of at most 8 bytes.
  std::uint64_t fixed(std::size_t size);
  /// In the general encoding, whose first byte tells how many follow.
  std::uint64_t natural();
  /// A count, then as many items of `item_size` bytes.
  BytesView sequence(std::size_t item_size = 1);
  /// A byte that is 0, or 1 and then `size` bytes.
  BytesView optional(std::size_t size);

  BytesView rest() const { return rest_; }
  bool good() const { return good_; }
  bool at_end() const { return good_ && rest_.empty(); }

 private:
  BytesView fail();

  BytesView rest_;
  bool good_ = true;
};

}  // namespace outvote::jam
