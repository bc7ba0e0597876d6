#pragma once

#include <condition_variable>
#include <limits>

#include "core/triage/code_checks.h"
#include "core/triage/triage.h"

namespace outvote {

/// Works off the queue, each worker on instances of its own. As many work as there are symptoms
/// that are due. After that one is left, and it rests most of the time, so that it cannot starve
/// the campaign.
///
/// Each `run` is for a thread of its own. Times are those of `clock`. Both must outlive it.
class TriageWorkers {
 public:
  TriageWorkers(Triage& triage, const Stopwatch& clock) : triage_(triage), clock_(clock) {}

  /// Returns after `wind_up`, once nothing worth examining is left, or after `halt`.
  void run(std::size_t worker);

  /// From `hurry_at` on, reductions settle for what they have. Can only be brought forward.
  void hurry_from(double hurry_at);

  /// No more cases will come. The symptoms that are due are worked on until `search_until`, and the
  /// routine ones until `count_until`.
  void wind_up(double search_until, double count_until);

  void halt();

  /// How many workers are looking for new causes at full speed.
  std::size_t pressed() const { return pressed_; }

  /// How many symptoms it still means to look at.
  std::size_t waiting();

 private:
  class Worker;

  /// The least urgent work that there is time for.
  Urgency least_urgency(std::size_t worker) const;

  /// Holds the task, and with it all cases like it, while a member that they need is away.
  void defer(TriageQueue::Task task);
  /// Returns whether there were any whose time has come.
  bool give_back_deferred();

  void rest(double seconds);

  Triage& triage_;
  const Stopwatch& clock_;
  std::atomic<double> hurry_at_ = std::numeric_limits<double>::infinity();
  std::atomic<double> search_until_ = 0;
  std::atomic<double> count_until_ = 0;
  std::atomic<std::size_t> pressed_ = 0;
  std::atomic<std::size_t> busy_ = 0;
  std::atomic<std::size_t> running_ = 0;
  std::atomic<bool> winding_up_ = false;
  std::atomic<bool> stop_ = false;
  std::atomic<bool> first_alone_ = false;  ///< The other workers are to end their instances.
  CodeChecks code_checks_{triage_.panel().roster, stop_};

  std::mutex mutex_;
  std::condition_variable woken_;
  std::vector<TriageQueue::Task> deferred_;
  double deferred_until_ = 0;
};

}  // namespace outvote
