#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/inputs/parents.h"
#include "core/model/guidance_record.h"

namespace outvote {

/// The cases that showed something new, and how much each deserves to be mutated. It is bounded,
/// and a pure function of the calls made on it. Used by one thread at a time.
class ParentPool {
 public:
  static constexpr std::size_t largest_parent = most_parent_bytes / 16;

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
