#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "core/campaign/batch_voter.h"
#include "core/guidance/guidance.h"

namespace outvote {

/// Deals out a run's cases to its jobs, in order. Safe to use from several threads.
class Schedule {
 public:
  struct Limits {
    std::uint64_t first = 0;
    std::optional<std::uint64_t> end;
    /// No range is dealt while so many cases wait behind the first that is not done.
    std::uint64_t most_ahead = 1;
  };

  explicit Schedule(const Limits& limits)
      : limits_(limits), next_(limits.first), done_(limits.first) {}

  /// Up to `count` cases; waits while they are too far ahead. Nothing once none are left.
  std::optional<CaseRange> take(std::uint64_t count);

  /// All cases before `position` are done.
  void advance(std::uint64_t position);

  /// No more ranges are dealt.
  void close();

 private:
  bool over() const { return closed_ || (limits_.end && next_ >= *limits_.end); }

  const Limits limits_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t next_;
  std::uint64_t done_;
  bool closed_ = false;
};

/// Runs one of a campaign's `--jobs`. It has its own instance of every implementation but the
/// followers, and makes, runs and judges one batch after another. Returns when the schedule has no
/// more cases, or on `stop`. `before_batch` may hold it up.
void run_job(const JobContext& context, Schedule& schedule, Guidance& guidance,
             const std::atomic<bool>& stop, const std::function<void()>& before_batch);

/// Puts the backlog's cases to the whole panel, on instances of its own, and records each vote in
/// place of the one that lacked the followers. Returns once the backlog is closed and empty, or on
/// `stop`.
void run_follower_job(const JobContext& context, const std::atomic<bool>& stop);

}  // namespace outvote
