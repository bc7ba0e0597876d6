#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/execution/panel_runner.h"
#include "core/guidance/feedback.h"
#include "core/inputs/parents.h"
#include "core/model/bytes.h"
#include "core/model/guidance_record.h"
#include "core/model/member.h"

namespace outvote {

/// Tells which kind of message an implementation gave about one input. Only a message's own words
/// count: not numbers, paths, punctuation, quoted text, or words that occur in the input. So one
/// complaint has one hash, wherever it points and whatever it echoes.
class MessageHasher {
 public:
  /// `input` must outlive it.
  explicit MessageHasher(BytesView input);

  std::uint64_t operator()(BytesView message) const;

 private:
  BytesView input_;
  std::uint64_t letters_ = 0;  ///< Those in the input: most words need no search to be ruled out.
};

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

/// A hash of a case's messages and signature. Messages past their member's quota count as one.
Trait behaviour_of(std::uint64_t signature, std::span<const Trait> messages,
                   const SeenTraits& seen);

/// Sifts one job's answers for what may be new, so that the scheduler, which works alone, gets
/// little. Used by one thread; all that it is given must outlive it.
class NoveltyFilter {
 public:
  NoveltyFilter(const SeenTraits& seen, PanelRunner& runner) : seen_(seen), runner_(runner) {}

  /// Starts on the batch that the runner holds, whose first case is at `position`.
  void begin(std::uint64_t position);

  /// For each case in order, with the step that decided it. `parent` may be null.
  void observe(std::size_t index, const Case& subject, const Parent* parent, std::size_t step,
               const Signature& signature, Feedback& out);

 private:
  /// What follows from a signature.
  struct Reading {
    std::vector<std::uint64_t> signatures;
    VoteOutcome outcome = VoteOutcome::agreement;
  };

  const Reading& read(const Signature& signature);
  void read_messages(std::span<const AnswerView> answers, BytesView input);
  /// Whether it is new, and this batch has not shown it yet either.
  bool is_first(Trait trait) { return seen_.is_new(trait) && in_batch_.insert(trait).second; }

  const SeenTraits& seen_;
  PanelRunner& runner_;
  std::uint64_t position_ = 0;
  std::unordered_set<Trait> in_batch_;
  /// The batch's new coverage by case, the last case first.
  std::vector<std::pair<std::uint32_t, Trait>> coverage_;
  std::vector<Trait> messages_;
  std::unordered_map<Bytes, Reading> readings_;  ///< Of the batch's signatures.
  const std::pair<const Bytes, Reading>* last_ = nullptr;
};

}  // namespace outvote
