#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/scorecard.h"
#include "core/model/topic.h"

namespace outvote {

enum class FailOn : std::uint8_t {
  any,
  fresh,  ///< Confirmed findings that are new or back again, for one of those they blame.
  never,
  regression,  ///< Cases on which a member does worse than its baseline.
};

/// What fails a run. A finding that is settled, or ruled known, never does.
struct Gate {
  FailOn fail_on = FailOn::any;
  /// If given, only this team's members are gated, and no question counts.
  std::optional<std::string> team;

  /// Whether it passes old faults.
  bool is_about_change() const { return fail_on == FailOn::fresh || fail_on == FailOn::regression; }

  bool operator==(const Gate&) const = default;
};

/// Why a run cannot pass although nothing fails it.
struct Obstacle {
  enum class Kind : std::uint8_t {
    no_case,
    all_inconclusive,
    followers_behind,
    no_baseline,
    member_absent,
    follower_idle,
    team_silent,
    voters_absent,
    shards_lacking,
    vectors_lacking,
    lapse,
    change,  ///< One that may be for the worse, and could not be confirmed or cleared.
    not_compared,
    not_closed,
    triggers_skipped,
  };

  Kind kind = Kind::no_case;
  const Standing* standing = nullptr;  ///< Of the member that it is about, if any.
  const Lapse* lapse = nullptr;
  const BuildChange* change = nullptr;
  std::uint64_t cases = 0;  ///< For `not_compared`.
};

/// What a gate makes of one scorecard, into which it points.
struct GateResult {
  Gate gate;
  FindingList failures;
  std::optional<Obstacle> obstacle;
  /// The regressions that none of `failures` shows, as when a member skips what it used to answer.
  std::vector<const BuildChange*> regressions = {};

  std::size_t failure_count() const { return failures.size() + regressions.size(); }
  bool passed() const { return failure_count() == 0 && !obstacle; }
};

inline bool mostly_absent(const Standing& standing, const RunInfo& run) {
  return 2 * standing.absent > standing.given(run);
}

}  // namespace outvote
