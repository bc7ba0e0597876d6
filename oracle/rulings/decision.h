#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/rulings/stored_findings.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// What a person says is right, in the terms of the flags of `outvote rule`.
struct Decision {
  std::optional<std::string> right;
  std::vector<std::string> allow;
  std::optional<std::string> known;
  bool invalid = false;
  std::vector<Answer> expected;
  std::vector<std::string> unordered;
  std::vector<std::string> unsupported;
  bool same = false;
  bool forget = false;
  std::vector<std::string> about;
  std::string reason;
  std::string citation;

  /// Throws an Error unless it is exactly one decision, with its reason.
  void check() const;

  /// Whether it can be made without knowing what the implementations answer.
  bool stands_alone() const { return !right && allow.empty(); }

  /// The implementations that it is about, sorted. None means all.
  std::vector<std::string> only() const;

  /// The ruling on `subject`. `seen` holds the panel's answers to it, and may be null if this
  /// stands alone. Throws an Error if an implementation that is named gave no answer.
  FiledRuling ruling_on(Case subject, const StoredFinding* seen, const PanelConfig& panel) const;

  FiledRuling ruling_on(const InputClass& inputs, const PanelConfig& panel) const;

 private:
  FiledRuling draft(const PanelConfig& panel) const;
  std::vector<std::string> speakers() const { return right ? std::vector{*right} : allow; }
};

}  // namespace outvote
