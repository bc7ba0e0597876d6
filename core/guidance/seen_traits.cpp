#include "core/guidance/seen_traits.h"

#include <bit>

#include "core/inputs/random.h"
#include "core/model/byte_class.h"

namespace outvote {
namespace {

/// No kind is 0, so no trait looks like an empty slot. Each member's messages are a kind.
enum Kind : std::uint8_t { signature = 1, behaviour, coverage, first_message };
constexpr std::uint8_t outline_kind = 255;
static_assert(first_message + max_members <= outline_kind);

constexpr std::size_t slot_count = std::size_t{1} << 19;
constexpr std::uint32_t behaviour_quota = 1 << 16;
constexpr std::uint32_t coverage_quota = 1 << 18;
constexpr std::uint32_t message_quota = 128;
constexpr std::uint32_t outline_quota = 1 << 14;
constexpr std::size_t most_bytes_outlined = 48;
static_assert(2 * behaviour_quota + coverage_quota + outline_quota + max_members * message_quota <
              slot_count / 8 * 7);

Trait trait_of(std::size_t kind, std::uint64_t first, std::uint64_t second) {
  return Random(first, second).next() << 8 | kind;
}

std::uint8_t kind_of(Trait trait) {
  return static_cast<std::uint8_t>(trait);
}

}  // namespace

Trait signature_trait(std::uint64_t signature, std::size_t input_size) {
  return trait_of(Kind::signature, signature, std::bit_width(input_size));
}

std::uint64_t outline_of(BytesView text) {
  text = text.substr(0, most_bytes_outlined);
  std::uint64_t outline = 0;
  for (std::size_t begin = 0, end = 1; begin < text.size(); begin = end++) {
    const ByteClass kind = class_of(text[begin]);
    const bool is_mark = kind == ByteClass::punctuation;
    while (!is_mark && end < text.size() && class_of(text[end]) == kind) ++end;
    const std::uint64_t detail = is_mark ? text[begin] : std::bit_width(end - begin);
    outline = outline * 1031 + 8 * detail + static_cast<std::uint64_t>(kind);
  }
  return outline;
}

Trait outline_trait(std::uint64_t outline, std::size_t input_size) {
  return trait_of(outline_kind, outline, std::bit_width(input_size));
}

Trait behaviour_trait(std::uint64_t signature, std::uint64_t messages) {
  return trait_of(Kind::behaviour, signature, messages);
}

Trait message_trait(std::size_t member, std::uint64_t message) {
  return trait_of(Kind::first_message + member, member, message);
}

Trait coverage_trait(std::size_t member, std::uint32_t feature) {
  return trait_of(Kind::coverage, member, feature);
}

SeenTraits::SeenTraits() : slots_(slot_count) {}

bool SeenTraits::add(Trait trait) {
  if (!is_new(trait)) return false;
  slots_[find(trait)] = trait;
  ++counts_[kind_of(trait)];
  return true;
}

bool SeenTraits::has_room_for_outlines() const {
  return !is_full(outline_kind);
}

bool SeenTraits::is_full(Trait trait) const {
  const std::uint8_t kind = kind_of(trait);
  // Outlines only stand in for coverage, and would crowd it out.
  if (kind == outline_kind) return counts_[kind] >= outline_quota || counts_[Kind::coverage] > 0;
  if (kind >= Kind::first_message) return counts_[kind] >= message_quota;
  return counts_[kind] >= (kind == Kind::coverage ? coverage_quota : behaviour_quota);
}

std::size_t SeenTraits::find(Trait trait) const {
  for (std::size_t slot = trait >> 8;; ++slot) {
    const Trait held = slots_[slot % slot_count];
    if (held == trait || held == 0) return slot % slot_count;
  }
}

}  // namespace outvote
