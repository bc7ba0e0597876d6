#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace outvote {

// What guidance keeps in the store, so that a resumed run makes the same cases.

/// Something that a case can be the first to show: a hash, with its kind in the low byte.
using Trait = std::uint64_t;

/// The bounds on the cases that are kept to be mutated: in the pool, and in a corpus folder.
inline constexpr std::size_t most_parents = 4096;
inline constexpr std::size_t most_parent_bytes = std::size_t{16} << 20;

/// What guidance knows about a parent. Stored byte for byte.
struct ParentRecord {
  std::uint64_t position = 0;
  std::uint64_t signature = 0;  ///< One of those of its vote.
  std::uint64_t mutants = 0;
  std::uint64_t finds = 0;    ///< The mutants that showed something new.
  std::uint64_t repeats = 0;  ///< The mutants that diverged and showed nothing new.
  /// In the round that is being recorded, and in the one after it.
  std::array<std::uint32_t, 2> weights{};
  std::uint16_t covers = 0;    ///< 1 if it reached new code.
  std::uint16_t diverges = 0;  ///< 1 if the panel did not agree on it.
  std::uint32_t evicted = 0;   ///< 1 if it stays only because a round still draws on it.
};

}  // namespace outvote
