#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/generator.h"
#include "core/model/guidance_record.h"

namespace outvote {

/// How a case's vote went, as far as its parent's standing goes.
enum class VoteOutcome : std::uint8_t {
  agreement,
  no_vote,  ///< So many skipped it that nothing was compared.
  divergence,
  failure,
};

/// A case that its job took to be new. It may not be, once the cases before it are recorded.
struct NovelCase {
  std::uint64_t position = 0;
  Case subject;
  std::vector<ChoiceSpan> spans;
  std::optional<std::uint64_t> parent;  ///< Its position.
  /// Hashes: of the signature if all agree, and otherwise of each way in which one parts from the
  /// rest. So a mixture of faults that have been met alone has no signature of its own.
  std::vector<std::uint64_t> signatures;
  VoteOutcome outcome = VoteOutcome::agreement;
  std::vector<Trait> messages;
  std::vector<Trait> coverage;
  std::optional<std::uint64_t> outline;  ///< Only if all accepted it.
};

/// Mutants of one parent that showed nothing new.
struct PlainMutants {
  std::uint64_t parent = 0;  ///< Its position.
  VoteOutcome outcome = VoteOutcome::agreement;
  std::uint32_t count = 0;
};

/// What one batch has to tell about its inputs, beside the votes.
struct Feedback {
  std::vector<NovelCase> novel_cases;  ///< In the order of their cases.
  std::vector<PlainMutants> plain_mutants;
  bool has_hang = false;
  /// By the rule coverage's index of a rule: nothing if no case that was looked at used it.
  std::vector<std::optional<std::uint64_t>> rule_cases;
};

}  // namespace outvote
