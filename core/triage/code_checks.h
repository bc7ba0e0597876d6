#pragma once

#include <mutex>

#include "core/suspects/coverage.h"
#include "core/triage/catalog.h"
#include "core/triage/queue.h"

namespace outvote {

/// Picks, by coverage, the cases that may hide a fault behind a commoner one.
///
/// Say a library wrongly lets version 0.0.3 match `1`, since `matches_caret` lacks a comparison,
/// and also `2.*`, since `matches_exact` does. One repair cures both, and `2.*` reduces to `1`, so
/// no answer tells the two faults apart. But `2.*` never enters `matches_caret`. Such a case is a
/// stray. It is reduced again, and kept out of that function.
///
/// A second fault may also lie further down in `matches_caret`. So for a wrong value, which has no
/// message to tell of that, the first cases to take each branch of the core's functions are
/// reduced too.
///
/// Safe to use from several threads. Both arguments must outlive it, and it the cases that it
/// picks.
class CodeChecks {
 public:
  CodeChecks(const Roster& roster, const std::atomic<bool>& stop) : roster_(roster), stop_(stop) {}

  /// Keeps a case for a check, if its member may give coverage.
  void note_case(const QueuedCase& queued);
  /// Some case of the symptom was traced to that core.
  void note_core(const Symptom& symptom, const CoreRef& core);

  /// Checks a case of the symptom that has had the fewest checks, and may add one to `picked`.
  /// Unless `all` is set, a sample of each symptom's cases will do. Returns false if there was
  /// nothing to check.
  bool check(bool all, std::vector<QueuedCase>& picked);

 private:
  /// In ascending order, as places in one member's Coverage.
  using Functions = std::vector<std::uint32_t>;

  /// Strays that lack the same functions. One is picked each time that their number doubles.
  struct Strays {
    std::size_t cases = 0;
    std::optional<QueuedCase> shortest;  ///< Since the last pick.
  };

  struct Backlog {
    std::deque<QueuedCase> cases;
    std::size_t checked = 0;
    Cores cores;
    std::map<Functions, Strays> strays;
    std::map<std::uint32_t, std::size_t> picks;  ///< By a branch that they take.
  };

  /// Null if the member gives none.
  Coverage* coverage_of(std::size_t member, BytesView input);
  /// Those that the core and most of its failing neighbours enter. Its fault is in one of them.
  const Functions& needed_by(Coverage& coverage, const CoreRecord& core);
  /// The case, or an earlier one like it, if that is to be reduced.
  std::optional<QueuedCase> pick(Backlog& backlog, const Cores& cores, QueuedCase queued);

  const Roster& roster_;
  const std::atomic<bool>& stop_;

  std::mutex waiting_mutex_;
  std::map<Symptom, Backlog> backlogs_;
  std::size_t bytes_ = 0;

  std::mutex asking_mutex_;
  std::map<std::size_t, std::optional<Coverage>> coverage_;  ///< By member.
  std::map<std::string, Functions> needed_;                  ///< By core.
};

}  // namespace outvote
