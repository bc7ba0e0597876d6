#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/json/document.h"
#include "core/model/record.h"

namespace outvote {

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

}  // namespace outvote
