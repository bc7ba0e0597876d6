#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

namespace outvote {

/// The cases at positions [first, first + count) of this shard. It lies within one round.
struct CaseRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Deals out a run's cases to its jobs, in order. Safe to use from several threads.
class Schedule {
 public:
  struct Limits {
    std::uint64_t first = 0;
    std::optional<std::uint64_t> end;
    std::uint64_t round_size = 1;
    /// A round is dealt only once all but this many of the rounds before it are done.
    std::uint64_t rounds_ahead = 1;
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

}  // namespace outvote
