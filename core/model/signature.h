#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "core/model/answer.h"

namespace outvote {

/// One vote without its values: each member's status, who agrees with whom, and,
/// for structured answers, each distinct way in which a field splits the panel. A verdict depends
/// on nothing else, so counts per signature can be rescored under any policy.
///
/// Camps are numbered from 0 in the order of their first member, so votes that split alike have
/// equal bytes. The bytes are stored: a count, then per member a byte of status and stage and a
/// byte of camp, then per split a byte per member, then, if the first status has its top bit set,
/// per member four bytes of fields.
class Signature {
 public:
  /// The camp of a member that did not answer.
  static constexpr std::uint8_t no_camp = 0xff;

  Signature() = default;
  explicit Signature(Bytes bytes) : bytes_(std::move(bytes)) {}

  /// Starts anew, keeping the buffer. Every member must then be `set`.
  void reset(std::size_t members) {
    bytes_.resize(1 + 2 * members);
    bytes_[0] = static_cast<char>(members);
  }

  /// The stage is recorded only for a crash or a timeout.
  void set(std::size_t member, Status status, Stage stage, std::uint8_t camp) {
    const int stage_bits = failed(status) ? static_cast<int>(stage) << 4 : 0;
    bytes_[1 + 2 * member] = static_cast<char>(static_cast<int>(status) | stage_bits);
    bytes_[2 + 2 * member] = static_cast<char>(camp);
  }

  /// Comes after `set`: the member's crash was a kill from outside.
  void mark_killed(std::size_t member) {
    bytes_[1 + 2 * member] = static_cast<char>(at(1 + 2 * member) | killed_mark);
  }

  /// Comes after `set`: the member is absent because it follows, and was not given the case.
  void mark_unasked(std::size_t member) {
    bytes_[1 + 2 * member] = static_cast<char>(at(1 + 2 * member) | unasked_mark);
  }

  /// `camps` gives each member's camp by one field alone. Add splits sorted, each once.
  void add_split(std::span<const std::uint8_t> camps) { bytes_.append(camps.begin(), camps.end()); }

  /// Comes last. For each member, a Bloom filter of the names of the fields in which it differs
  /// from the largest camp. No verdict depends on it; it tells apart faults that split the panel
  /// alike.
  void add_fields(std::span<const std::uint32_t> fields) {
    bytes_[1] = static_cast<char>(at(1) | fields_mark);
    for (const std::uint32_t filter : fields) {
      for (int shift = 0; shift < 32; shift += 8) bytes_ += static_cast<char>(filter >> shift);
    }
  }

  std::size_t size() const { return bytes_.empty() ? 0 : at(0); }
  Status status(std::size_t member) const { return static_cast<Status>(at(1 + 2 * member) & 15); }
  Stage stage(std::size_t member) const { return static_cast<Stage>(at(1 + 2 * member) >> 4 & 1); }
  bool killed(std::size_t member) const { return (at(1 + 2 * member) & killed_mark) != 0; }
  bool unasked(std::size_t member) const { return (at(1 + 2 * member) & unasked_mark) != 0; }
  std::uint8_t camp(std::size_t member) const { return at(2 + 2 * member); }

  std::size_t split_count() const {
    return size() == 0 ? 0 : (fields_start() - splits_start()) / size();
  }
  std::uint8_t split_camp(std::size_t split, std::size_t member) const {
    return at(splits_start() + split * size() + member);
  }

  std::uint32_t fields(std::size_t member) const {
    std::uint32_t filter = 0;
    for (std::size_t i = 0; has_fields() && i < 4; ++i) {
      filter |= std::uint32_t{at(fields_start() + 4 * member + i)} << 8 * i;
    }
    return filter;
  }

  /// Whether there are two camps, or a crash or a timeout beside an answer.
  bool divergent() const {
    bool any_answer = false;
    bool any_failure = false;
    for (std::size_t member = 0; member < size(); ++member) {
      if (camp(member) != no_camp && camp(member) != 0) return true;
      any_answer |= answered(status(member));
      any_failure |= failed(status(member));
    }
    return any_answer && any_failure;
  }

  const Bytes& bytes() const { return bytes_; }

  auto operator<=>(const Signature&) const = default;

 private:
  std::uint8_t at(std::size_t index) const { return static_cast<std::uint8_t>(bytes_[index]); }
  std::size_t splits_start() const { return 1 + 2 * size(); }
  bool has_fields() const { return (at(1) & fields_mark) != 0; }
  std::size_t fields_start() const { return bytes_.size() - (has_fields() ? 4 * size() : 0); }

  static constexpr std::uint8_t killed_mark = 0x20;
  static constexpr std::uint8_t unasked_mark = 0x40;
  static constexpr std::uint8_t fields_mark = 0x80;

  Bytes bytes_;
};

}  // namespace outvote
