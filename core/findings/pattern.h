#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/findings/json_pattern.h"
#include "core/findings/text_pattern.h"
#include "core/findings/tree_pattern.h"

namespace outvote {

/// A trigger in the cases of a generator that shows only which of its rules a case uses.
struct RulePattern {
  std::vector<std::string> rules;  ///< Those that the fault needs. Sorted.
};

struct Pattern;

/// A trigger in a case with parts: one pattern for each part that the fault needs.
struct PartsPattern {
  std::vector<std::string> names;
  std::vector<Pattern> patterns;
};

/// What triage knows a cause by in other inputs. A match alone proves nothing: a case is credited
/// to the cause only if healing it there works.
struct Pattern {
  std::variant<std::monostate, TextPattern, TreePattern, RulePattern, JsonPattern, PartsPattern>
      form;
  /// Whether healing may leave an input that all refuse. Otherwise that only shows it was broken.
  bool cured_by_refusal = false;

  /// With parts: whether all are trees, and whether any is a text.
  bool is_tree() const;
  bool is_text() const;
};

/// As `Trigger::pattern` holds it.
Bytes encode(const Pattern& pattern);
/// Throws an Error for bytes that `encode` did not give.
Pattern decode_pattern(BytesView bytes);

}  // namespace outvote
