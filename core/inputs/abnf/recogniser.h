#pragma once

#include <cstdint>
#include <vector>

#include "core/inputs/abnf/grammar.h"

namespace outvote::abnf {

struct Recognition {
  enum class Outcome : std::uint8_t { member, stranger, too_hard };

  Outcome outcome = Outcome::too_hard;
  /// Of a stranger: the size in bytes of its longest start that some member shares.
  std::size_t valid_bytes = 0;
  /// By RuleId. Of a member: those that match some text in one of its derivations. Of a stranger:
  /// those that are under way or have just ended after `valid_bytes`, core rules aside.
  std::vector<bool> rules;
  std::vector<TextPart> parts;  ///< Of a member, by one of its derivations.
};

/// Decides whether `input` belongs to the language, for any grammar, ambiguous or left-recursive.
/// Gives up after two million steps. `shortest` must be that of the whole grammar.
/// `start` is a linked reference to the rule to match, if that is not the grammar's own start.
/// Safe to call from several threads.
Recognition recognise(const Grammar& grammar, const std::vector<Shortest>& shortest,
                      BytesView input, std::optional<NodeId> start = std::nullopt);

}  // namespace outvote::abnf
