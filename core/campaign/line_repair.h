#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/execution/panel_runner.h"
#include "core/model/scorecard.h"

namespace outvote {

/// How to read one member's refusals.
struct RepairRule {
  std::size_t member = 0;
  /// The lines that a message names, counted from 1. Called from several threads.
  std::function<std::vector<std::size_t>(BytesView message)> lines_named;
};

/// The vote on a variant, which counts for its case in place of the vote on the original.
struct Repaired {
  std::size_t index = 0;  ///< Of the case, in its batch.
  Signature original;     ///< Never divergent.
  Example variant;
};

/// `text` without the lines of these numbers, counted from 1. Numbers that it lacks are ignored.
Bytes without_lines(BytesView text, std::vector<std::size_t> numbers);

/// Deletes the lines that a member refuses until it accepts a case, and has the panel vote on that
/// variant. A case still counts once: by the first of its votes that diverges, the original's
/// first, or else by the one that the most members answered.
///
/// Used by one thread; `rules` and `runner` must outlive it.
class Repairer {
 public:
  /// A member that still refuses after so many deletions is given up on.
  static constexpr int most_passes = 16;

  Repairer(const std::vector<RepairRule>& rules, PanelRunner& runner)
      : rules_(rules), runner_(runner) {}

  /// Repairs `cases`, whose answers the runner must hold, and loses. Nothing if it was stopped.
  std::optional<std::vector<Repaired>> repair(std::span<const Case> cases,
                                              const BatchOptions& options);

  /// Of the last batch, by rule.
  const std::vector<RepairRate>& rates() const { return rates_; }

 private:
  /// Variants of some of the batch's cases.
  struct Variants {
    std::vector<Case> cases;
    std::vector<Repaired> origins;  ///< Their own votes are not filled in.

    void add(Case variant, Repaired origin);
  };

  Variants first_variants(const RepairRule& rule, std::span<const Case> cases, RepairRate& rate);
  void persist(const RepairRule& rule, Variants pending, const BatchOptions& options,
               RepairRate& rate, Variants& settled);
  std::vector<Repaired> vote(Variants settled, const BatchOptions& options);

  const std::vector<RepairRule>& rules_;
  PanelRunner& runner_;
  std::vector<RepairRate> rates_;
};

}  // namespace outvote
