#pragma once

#include <vector>

#include "core/inputs/abnf/plan.h"
#include "core/inputs/choices.h"

namespace outvote::abnf {

/// What a derivation notes besides its text. Each may be null.
struct Notes {
  /// One for each rule, labelled with its RuleId, and one for each item that could be left out.
  std::vector<ChoiceSpan>* spans = nullptr;
  /// By RuleId: set for each rule that gives some text.
  std::vector<bool>* rules = nullptr;
  /// The text of each rule, inner before outer.
  std::vector<TextPart>* texts = nullptr;
};

/// Replaces `text` with the member of the language that `choices` select, and returns how many of
/// them it read. Zeros select the shortest. Safe to call from several threads.
std::size_t derive(const Grammar& grammar, const Plan& plan, BytesView choices, Bytes& text,
                   Notes notes = {}, const Redrawing* redrawing = nullptr);

}  // namespace outvote::abnf
