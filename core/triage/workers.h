#pragma once

#include <atomic>
#include <condition_variable>
#include <limits>

#include "core/model/stopwatch.h"
#include "core/triage/triage.h"

namespace outvote {

/// Works off the queue, each worker on instances of its own. While new findings keep coming, as
/// many work as there is work for. After that one is left, and it rests most of the time, so that
/// it cannot starve the campaign.
///
/// Each `run` is for a thread of its own. Times are those of `clock`.
class TriageWorkers {
 public:
  /// All of it must outlive the workers.
  struct Context {
    const Roster& roster;
    const Judge& judge;
    const Generators& generators;
    const TriageSettings& settings;
    Triage& triage;
    const Stopwatch& clock;
  };

  explicit TriageWorkers(Context context);

  /// Returns after `wind_up`, once nothing worth examining is left, or after `halt`.
  void run(std::size_t worker);

  /// From `hurry_at` on, reductions settle for what they have. Can only be brought forward.
  void hurry_from(double hurry_at);
  /// No more cases will come. The promising ones are examined until `search_until`, and those that
  /// only make the counts surer until `count_until`.
  void wind_up(double search_until, double count_until);
  void halt();

  /// How many workers are looking for new causes at full speed.
  std::size_t pressed() const { return pressed_; }
  /// How many kinds of case it still means to look at.
  std::size_t waiting();

 private:
  class Worker;

  /// Whether new findings have been coming lately, for the age of the run.
  bool productive() const;
  /// Whether there is still time for cases that are only promising.
  bool searching() const;
  std::vector<Urgency> urgencies(std::size_t worker) const;
  /// When a reduction that starts now must end, so that every urgent case gets its share.
  double deadline();
  /// Holds the task, and with it all cases like it, while a member that they need is away.
  void defer(TriageQueue::Task task);
  /// Returns whether there were any whose time has come.
  bool give_back_deferred();

  void rest(double seconds);

  Context context_;
  const double started_;
  std::atomic<double> hurry_at_ = std::numeric_limits<double>::infinity();
  std::atomic<double> search_until_ = 0;
  std::atomic<double> count_until_ = 0;
  std::atomic<double> last_finding_;
  /// The urgent cases in a row that gave no new core, those of the corpus apart.
  std::atomic<std::size_t> fruitless_ = 0;
  std::atomic<std::size_t> pressed_ = 0;
  std::atomic<std::size_t> busy_ = 0;
  std::atomic<bool> winding_up_ = false;
  std::atomic<bool> stop_ = false;
  std::atomic<std::size_t> running_ = 0;
  std::atomic<bool> first_alone_ = false;  ///< The other workers are to end their instances.
  std::mutex mutex_;
  std::condition_variable woken_;
  std::vector<TriageQueue::Task> deferred_;
  double deferred_until_ = 0;
};

}  // namespace outvote
