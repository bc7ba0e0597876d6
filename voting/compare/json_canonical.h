#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/document.h"
#include "voting/compare/json_paths.h"

namespace outvote::json {

/// Writes the one form that all equal JSON texts share: no white space, members sorted by key with
/// duplicates in their order, one spelling for each string and number, and the path options
/// applied. The form parses in `Dialect::non_finite`, and is its own form.
///
/// Keeps its buffers from call to call, so each thread needs its own.
class Canonicaliser {
 public:
  /// Replaces `out`. False, with `out` unspecified, if `text` is not JSON under these rules.
  [[nodiscard]] bool write(std::string_view text, const PathRules& rules, std::string& out);

  /// After `write` has failed: whether that was for nesting past the parser's limit.
  bool too_deep() const { return too_deep_; }

 private:
  bool write_value(Value value, std::string& out);
  bool write_non_finite(std::string_view word, std::string& out) const;
  bool write_array(Value array, std::string& out);
  bool write_unordered(Value array, std::string& out);
  bool write_object(Value object, std::string& out);

  Document document_;
  bool too_deep_ = false;
  PathWalk walk_;
  std::vector<Value> members_;  ///< Those of every open object, innermost last.
};

}  // namespace outvote::json
