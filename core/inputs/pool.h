#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/inputs/parents.h"

namespace outvote {

/// What guidance knows about a parent. Stored byte for byte.
struct ParentRecord {
  std::uint64_t position = 0;
  std::uint64_t pattern = 0;  ///< One of those of its vote.
  std::uint64_t mutants = 0;
  std::uint64_t finds = 0;    ///< The mutants that showed something new.
  std::uint64_t repeats = 0;  ///< The mutants that diverged and showed nothing new.
  /// In the round that is being booked, and in the one after it.
  std::array<std::uint32_t, 2> weights{};
  std::uint16_t covers = 0;    ///< 1 if it reached new code.
  std::uint16_t diverges = 0;  ///< 1 if the panel did not agree on it.
  std::uint32_t evicted = 0;   ///< 1 if it stays only because a round still draws on it.
};

/// The cases that showed something new, and how much each deserves to be mutated. It is bounded,
/// and a pure function of the calls made on it. Used by one thread at a time.
class Pool {
 public:
  static constexpr std::size_t most_parents = 4096;
  static constexpr std::size_t most_bytes = std::size_t{16} << 20;
  static constexpr std::size_t largest_parent = most_bytes / 16;

  struct Entry {
    ParentRecord record;
    std::shared_ptr<const Parent> parent;
  };

  /// The bounds are enforced when a round ends, and may be passed twice over until then.
  bool has_room_for(const Case& subject) const;

  /// In the order of their positions.
  void add(Entry entry);

  /// Null if it has left the pool.
  ParentRecord* find(std::uint64_t position);

  /// Makes the next round the current one, evicts what passes the bounds, and fixes the weights
  /// for the round after it.
  void end_round();

  /// For the current round if `ahead` is 0, and for the next if it is 1.
  std::shared_ptr<const Parents> parents(std::size_t ahead) const;

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  /// By entry. They add up to at most 1.
  std::vector<double> shares() const;
  void evict(const std::vector<double>& shares);

  std::vector<Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace outvote
