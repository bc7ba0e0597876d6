#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "oracle/rulings/stored_findings.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// What the flags of `outvote rule` say is right.
class Decision {
 public:
  void declare(Flags& flags);

  /// Throws an Error unless the flags make exactly one decision, with its reason.
  void check() const;

  bool forgets() const { return forget_; }

  /// Whether it can be made without knowing what the implementations answer.
  bool stands_alone() const { return !right_ && allow_.empty(); }

  /// The implementations that it is about, sorted. None means all.
  std::vector<std::string> only() const;

  /// The ruling on `subject`. `seen` holds the panel's answers to it, and may be null if this
  /// stands alone. Throws an Error if an implementation that is named gave no answer.
  FiledRuling ruling_on(Case subject, const StoredFinding* seen, const PanelConfig& panel) const;

  FiledRuling ruling_on(const InputClass& inputs, const PanelConfig& panel) const;

 private:
  FiledRuling draft(const PanelConfig& panel) const;
  std::vector<std::string> speakers() const { return right_ ? std::vector{*right_} : allow_; }

  std::optional<std::string> right_;
  std::vector<std::string> allow_;
  std::optional<std::string> known_;
  bool invalid_ = false;
  std::vector<Answer> expected_;
  std::vector<std::string> unordered_;
  std::vector<std::string> unsupported_;
  bool forget_ = false;
  std::vector<std::string> for_;
  std::string reason_;
  std::string citation_;
};

}  // namespace outvote
