#pragma once

#include <mutex>

#include "core/suspects/coverage.h"
#include "core/triage/healing.h"

namespace outvote {

/// Picks, by coverage, the cases that may hide a fault behind a commoner one.
///
/// Say a library's `matches_less` compares neither minor nor patch numbers. Then `2.2.2 < 2.2.3`
/// reduces to `2.0.0 < 2.1`, and no answer tells the two faults apart. But a library that is right
/// runs its line for patch numbers on the first, and on no known core. That line is no accident of
/// the case, since the small changes that cure the case mostly lose it. So the case is reduced
/// again, and must keep running that line.
///
/// Safe to use from several threads, but `check` is for one. Both arguments must outlive it, and it
/// the cases that it picks.
class CodeChecks {
 public:
  CodeChecks(const Roster& roster, const std::atomic<bool>& stop) : roster_(roster), stop_(stop) {}

  /// Keeps a case for a check, if some member may give coverage.
  void note_case(const QueuedCase& queued);
  /// Some case of the symptom was traced to that core.
  void note_core(const Symptom& symptom, const CoreRef& core);

  /// A case of the symptom that has had the fewest checks. Unless `all` is set, a sample of each
  /// symptom's cases will do.
  std::optional<QueuedCase> take(bool all);

  /// Whether a case from `take` is to be reduced. If so it is made ready for that.
  bool check(Experiments& experiments, QueuedCase& queued);

 private:
  /// Each as its member, and its place in that member's Coverage.
  using Branches = std::set<std::pair<std::size_t, std::uint32_t>>;

  struct Backlog {
    std::deque<QueuedCase> cases;
    std::size_t checked = 0;
    std::set<Bytes> cores;  ///< Their inputs.
  };

  /// What the checks of one symptom have shown.
  struct Survey {
    struct Count {
      std::size_t cases = 0;
      std::size_t next_trial = 0;  ///< At so many cases.
    };

    std::set<std::pair<std::size_t, Bytes>> cores;  ///< Each with a member that was asked.
    Branches of_cores;
    std::map<Branches::value_type, Count> others;
  };

  /// The case's member and one that outvoted it, as far as they give coverage.
  MemberList informants_on(const QueuedCase& queued);
  /// It has answered `input`.
  bool gives_coverage(std::size_t member, BytesView input);
  Branches taken_by(const MemberList& informants, BytesView input);
  /// The case's branches that no core takes, if one of them is due for a trial.
  Branches due_for_trial(const MemberList& informants, const QueuedCase& queued);
  /// Those of `branches` that half of the small changes which cure the case take it out of.
  Branches lost_by_cures(Experiments& experiments, const Split& split, const MemberList& informants,
                         Branches branches);

  const Roster& roster_;
  const std::atomic<bool>& stop_;

  std::mutex waiting_mutex_;
  std::map<Symptom, Backlog> backlogs_;
  std::size_t bytes_ = 0;

  std::map<Symptom, Survey> surveys_;

  std::mutex asking_mutex_;
  std::map<std::size_t, std::optional<Coverage>> coverage_;  ///< By member.
};

}  // namespace outvote
