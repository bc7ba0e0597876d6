#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace outvote {

struct Snapshot {
  std::uint64_t cases = 0;  ///< Of the whole run, so a resumed one does not start at 0.
  std::uint64_t divergent = 0;
  std::uint64_t findings = 0;  ///< The reports join many of these, by their coverage.
  double seconds = 0;
  std::optional<std::uint64_t> case_budget;
  std::optional<double> time_budget;  ///< In seconds.
  /// Once no more cases are drawn: how many divergences still await triage.
  std::optional<std::uint64_t> triage_left;
};

/// Hears how a campaign goes. Called from any thread, but by one at a time.
class Progress {
 public:
  virtual ~Progress() = default;

  /// About ten times a second.
  virtual void advanced(const Snapshot& /*snapshot*/) {}
  /// Something the user should know now. May hold foreign text.
  virtual void notice(std::string_view /*sentence*/) {}
  /// The last event.
  virtual void ended(const Snapshot& /*snapshot*/) {}
};

}  // namespace outvote
