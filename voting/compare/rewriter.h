#pragma once

#include <vector>

#include "core/model/regex.h"
#include "voting/compare/json_paths.h"
#include "voting/policy.h"

namespace outvote {

/// Applies a policy's replacements. Immutable, so threads may share it.
class Rewriter {
 public:
  /// Throws an Error for a bad pattern or path.
  explicit Rewriter(const std::vector<Replacement>& replacements);

  bool empty() const { return rules_.empty(); }
  void rewrite_text(Bytes& text) const;
  /// With each string and key rewritten by itself. What is not JSON stays as it is.
  Bytes rewrite_json(BytesView text) const;

 private:
  struct Rule {
    Regex pattern;
    Replacement replacement;
    json::PathRules reach;

    void apply_to(Bytes& text) const;
  };
  class JsonPass;

  std::vector<Rule> rules_;
};

}  // namespace outvote
