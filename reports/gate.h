#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "reports/overview.h"

namespace outvote {

inline bool mostly_absent(const Standing& standing, const RunInfo& run) {
  return 2 * standing.absent > standing.given(run);
}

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

  FindingList failures(const Scorecard& scorecard) const;

  /// Why the run cannot pass although nothing fails it, such as that no case was voted on.
  std::optional<Phrase> obstacle(const Scorecard& scorecard) const;

  /// Such as "Failed: 2 new findings stand against cjson.", or "Passed: ..." or "Undecided: ...".
  Phrase outcome(const Scorecard& scorecard) const;

  bool operator==(const Gate&) const = default;
};

}  // namespace outvote
