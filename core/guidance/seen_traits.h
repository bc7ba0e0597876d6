#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "core/model/bytes.h"
#include "core/model/guidance_record.h"
#include "core/model/member.h"

namespace outvote {

/// A signature on an input of about this size. A later one is new only if it is shorter, so that a
/// signature gets short parents and not ever longer ones.
Trait signature_trait(std::uint64_t signature, std::size_t input_size);
/// A hash of the kinds of character that a text starts with, and roughly how many of each follow
/// one another. `-12` and `-34` have one outline, and `12`, `-1234` and `-1.2` three others.
std::uint64_t outline_of(BytesView text);
/// Like `signature_trait`, for the outline of a case that all accepted.
Trait outline_trait(std::uint64_t outline, std::size_t input_size);
/// A vote's signature with a hash of all its messages.
Trait behaviour_trait(std::uint64_t signature, std::uint64_t messages);
Trait message_trait(std::size_t member, std::uint64_t message);
Trait coverage_trait(std::size_t member, std::uint32_t feature);

/// The traits that a run has met. Each kind has a quota, past which nothing of that kind is new.
/// That bounds memory, and keeps one implementation whose messages never repeat from drowning the
/// others.
///
/// One thread at a time may add, while any number read. What is not new never becomes new, so a
/// reader that lags behind can only let too much through.
class SeenTraits {
 public:
  SeenTraits();

  bool is_new(Trait trait) const { return !is_full(trait) && !contains(trait); }
  /// Whether it was never added, and now cannot be.
  bool is_past_quota(Trait trait) const { return is_full(trait) && !contains(trait); }

  bool has_room_for_outlines() const;

  /// Returns whether it was new.
  bool add(Trait trait);

 private:
  bool is_full(Trait trait) const;
  bool contains(Trait trait) const { return slots_[find(trait)] == trait; }
  /// The slot that holds it, or the empty one that would.
  std::size_t find(Trait trait) const;

  std::vector<std::atomic<Trait>> slots_;
  std::array<std::atomic<std::uint32_t>, 256> counts_{};  ///< By kind.
};

}  // namespace outvote
