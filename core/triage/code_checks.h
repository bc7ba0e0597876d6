#pragma once

#include <mutex>

#include "core/suspects/coverage.h"
#include "core/triage/catalog.h"
#include "core/triage/queue.h"

namespace outvote {

/// Finds, by coverage, the faults that hide among the cases of a commoner one.
///
/// Say a library wrongly lets version 0.0.3 match `1`, since `matches_caret` lacks a comparison,
/// and also `2.*`, since `matches_exact` does. One repair cures both, and `2.*` reduces to `1`, so
/// no answer tells the two faults apart. But `2.*` never enters `matches_caret`. Such a case is
/// reduced again, and kept out of that function.
///
/// Safe to use from several threads. All arguments must outlive it.
class CodeChecks {
 public:
  CodeChecks(const Roster& roster, const Catalog& catalog, const std::atomic<bool>& stop)
      : roster_(roster), catalog_(catalog), stop_(stop) {}

  /// Keeps a case that was traced to `core` for a check, if its member may give coverage.
  void note(const QueuedCase& queued, const CoreRef& core);

  /// Checks a few cases of the core that has had the fewest checks, until one strays from it. That
  /// one is added to `strays`. Unless `all` is set, a sample of each core's cases will do. Returns
  /// false if there was nothing to check.
  bool check(bool all, std::vector<QueuedCase>& strays);

 private:
  /// In ascending order, as places in the functions of one Coverage.
  using Functions = std::vector<std::uint32_t>;

  struct Backlog {
    CoreRef core;
    std::deque<QueuedCase> cases;
    std::size_t checked = 0;
    std::set<Functions> avoided;  ///< By the strays so far.
  };

  /// Nothing for an input that the member gives no coverage for.
  std::vector<std::optional<Functions>> entered_by(std::size_t member,
                                                   const std::vector<BytesView>& inputs);
  /// Those that the core and most of its failing neighbours enter. Its fault is in one of them.
  const Functions& needed_by(const CoreRecord& core);
  /// What the core and its variants need, and `entered` lacks. None if it lacks nothing of one.
  Functions missed(const KnownCore& core, const Functions& entered);
  QueuedCase stray(QueuedCase queued, const CoreRef& core, Functions avoided);

  const Roster& roster_;
  const Catalog& catalog_;
  const std::atomic<bool>& stop_;

  std::mutex waiting_mutex_;
  std::map<std::string, Backlog> backlogs_;  ///< By core.
  std::size_t bytes_ = 0;

  std::mutex asking_mutex_;
  std::map<std::size_t, std::optional<Coverage>> coverage_;  ///< Nothing if a member gives none.
  std::map<std::string, Functions> needed_;                  ///< By core.
  /// By member and function: how many cases that lack their core's functions have entered it.
  std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> strays_in_;
};

}  // namespace outvote
