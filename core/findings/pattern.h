#pragma once

#include <array>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/findings/text_pattern.h"
#include "core/json/document.h"
#include "core/model/record.h"
#include "core/model/syntax.h"

namespace outvote {

/// A trigger in a tree: the nodes that experiment showed to matter, wherever they stand. For
/// `LEFT(<any Text>, -1)` it is one node, with one demand on its second operand.
struct TreePattern {
  struct Demand {
    std::size_t operand = 0;   ///< As `Syntax::operands_of` counts.
    std::set<Bytes> showing;   ///< The literals with which the fault shows there.
    std::set<Bytes> others;    ///< The other literals that were tried.
    std::vector<Bytes> cures;  ///< A few of those, with which the core agrees.
    bool computed = false;     ///< An operation in this place is likely to show it.
  };
  struct Node {
    Bytes outline;
    Bytes typed_outline;
    std::size_t operands = 0;
    std::vector<Demand> demands;
  };

  std::vector<Node> nodes;  ///< Outer before inner.

  /// Firm if every node is among `sites` with its demands met, and loose if they might be.
  Match match(const Syntax& syntax, const std::vector<Site>& sites) const;
  /// `root` with as little changed as takes the trigger out of it, in several ways.
  std::vector<Tree> healed(const Syntax& syntax, const Tree& root) const;
};

/// A kind of value that holds no other, and its plainest instance.
struct LeafKind {
  std::string_view name;
  std::string_view sample;
};
inline constexpr auto leaf_kinds = std::to_array<LeafKind>({{"zero", "0"},
                                                            {"integer", "1"},
                                                            {"negative number", "-1"},
                                                            {"fraction", "1.5"},
                                                            {"empty string", R"("")"},
                                                            {"string", R"("a")"},
                                                            {"null", "null"},
                                                            {"false", "false"},
                                                            {"true", "true"},
                                                            {"empty array", "[]"},
                                                            {"empty object", "{}"}});

/// Null for an array or an object that is not empty.
const LeafKind* kind_of_leaf(json::Value value);

/// A trigger in a part that is JSON data: the keys and the values that the fault needs, wherever
/// they stand. For a filter that takes `false` for 0, it is one leaf, `false`, which 1 cures.
struct JsonPattern {
  struct Leaf {
    std::vector<std::string> kinds;  ///< By name. Any value of these will do.
    Bytes text;  ///< If no whole kind does: a value must hold this, as JSON without its quotes.
    Bytes cure;  ///< With this value in its place all agreed. Empty if none is known.

    bool fits(json::Value value) const;
  };

  std::vector<std::string> keys;
  std::vector<Leaf> leaves;

  /// Never loose.
  Match match(BytesView text) const;
  /// For each leaf that has a cure: `text` with that in place of every value that fits.
  std::vector<Bytes> healed(BytesView text) const;
};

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
