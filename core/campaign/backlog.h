#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <unordered_set>

#include "core/model/waiting_cases.h"
#include "core/store/runs.h"

namespace outvote {

/// The cases that wait for the followers. The jobs add to it, and the followers' jobs take from it.
/// Safe to use from several threads; it touches the store only as it is made and in `save`.
class Backlog {
 public:
  /// Goes on from what `run` has.
  Backlog(Store& store, RunId run);

  /// How many cases the next batch should put into the sample.
  std::size_t room_for_sample();
  /// Whether a case that diverged like this has been added.
  bool has_met(const Signature& vote);

  void add(std::vector<OwedCase> cases);

  /// Up to `count` cases, of which half are from the sample if both kinds wait. Waits for some;
  /// nothing on `stop`, or once it is closed and empty.
  std::vector<OwedCase> take(std::size_t count, const std::atomic<bool>& stop);
  /// For those that were taken, and not voted on.
  void give_back(std::vector<OwedCase> cases);
  /// For one that was.
  void settle(const OwedCase& owed);

  /// No more cases will be added.
  void close();
  /// Those of its cases that are needed anyway stay.
  void drop_sample();

  /// How many cases the followers must have, and have not had.
  std::uint64_t left();

  void save(Store& store, RunId run);

 private:
  using Reason = OwedCase::Reason;
  using Queue = std::map<std::uint64_t, OwedCase>;  ///< By number.

  Queue& queue_for(const OwedCase& owed);
  void insert(OwedCase owed);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<Queue, 4> queues_;  ///< By reason; the last holds all of the sample.
  std::unordered_set<std::uint64_t> met_;
  std::size_t bytes_ = 0;
  std::size_t sample_size_;
  std::uint64_t left_ = 0;
  std::uint64_t taken_ = 0;
  bool closed_ = false;
  Queue unsaved_;
  std::vector<std::uint64_t> settled_;  ///< Those that the store still holds.
};

}  // namespace outvote
