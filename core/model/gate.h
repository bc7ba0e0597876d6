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
  regression,  ///< Findings with a core that a baseline gets right.
};

/// Which findings fail a run. One that is settled, or ruled known, never does.
struct Gate {
  FailOn fail_on = FailOn::any;
  /// If given, only findings that blame this team count: no question and nothing unconfirmed.
  std::optional<std::string> team;

  /// Whether it passes old faults. Such a gate goes only by confirmed findings.
  bool is_about_change() const { return fail_on == FailOn::fresh || fail_on == FailOn::regression; }

  bool operator==(const Gate&) const = default;
};

/// Why a run cannot pass although no finding fails it.
struct Obstacle {
  enum class Kind : std::uint8_t {
    no_case,
    all_inconclusive,
    followers_behind,
    no_baseline,
    member_absent,  ///< From most of its cases.
    follower_idle,
    team_silent,
  };

  Kind kind = Kind::no_case;
  const Standing* standing = nullptr;  ///< Of the member that it is about, if any.
};

/// What a gate makes of one scorecard, into which it points.
struct GateResult {
  Gate gate;
  FindingList failures;
  std::optional<Obstacle> obstacle;

  bool passed() const { return failures.empty() && !obstacle; }
};

inline bool mostly_absent(const Standing& standing, const RunInfo& run) {
  return 2 * standing.absent > standing.given(run);
}

}  // namespace outvote
