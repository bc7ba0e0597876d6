#pragma once

#include <unordered_set>

#include <unordered_map>
#include "core/execution/panel_runner.h"
#include "core/guidance/feedback.h"
#include "core/inputs/parents.h"

namespace outvote {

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
