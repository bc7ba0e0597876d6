#pragma once

#include <deque>
#include <map>
#include <set>

#include "core/store/runs.h"
#include "core/triage/queued_case.h"

namespace outvote {

/// Why a pending case is worth examining. The most pressing comes first.
enum class Urgency : std::uint8_t {
  urgent,     ///< Nothing known fits it and none like it was examined, or it is from the corpus.
  promising,  ///< Nothing known fits it well, and those like it have lately given new causes.
  counting,   ///< It is likely to have a known cause, and would make the counts surer.
  routine,    ///< Likewise, but enough like it have been examined.
};

/// The divergent cases of a run that wait, by stratum, and the traces of those that were examined.
/// It keeps a bounded number of cases, and the count of the others: each case that is examined
/// stands for its share of those. Used by one thread at a time.
class TriageQueue {
 public:
  /// The cases of one stratum and origin are one bucket.
  using Key = std::pair<Stratum, PendingCase::Origin>;

  /// Cases of one bucket, which is held until they are given back.
  struct Task {
    Key key;
    Urgency urgency = Urgency::routine;
    /// One to examine; or, if `stale`, several that were screened before the latest cores came.
    std::vector<QueuedCase> cases;
    std::vector<std::uint64_t> serials;
    bool stale = false;
  };

  /// Goes on from what `run` has.
  TriageQueue(Store& store, RunId run);

  /// How many more it would keep.
  std::size_t room(const Key& key) const;
  void add(QueuedCase queued);
  void pass_over(const Stratum& stratum, std::uint64_t cases);

  /// The best of that urgency. `cores` is how many are known.
  std::optional<Task> take(Urgency urgency, std::size_t cores);
  /// Gives back a stale task, whose cases have been screened anew.
  void refile(Task task);
  /// `effort` is 1 for a reduction that takes no time. `new_cores` says whether examining it added
  /// a core.
  void settle(const Task& task, const Explanation& explanation, double effort, bool new_cores);
  /// It stays stored, but this process does not come back to it.
  void postpone(const Task& task);
  void release(const Task& task);

  /// How many buckets of that urgency are not held.
  std::size_t count(Urgency urgency) const { return ranked_[static_cast<int>(urgency)].size(); }

  /// Writes what has changed since it was last called.
  void save(Store& store, RunId run);

 private:
  struct Entry {
    QueuedCase queued;
    std::uint64_t serial = 0;
    std::int64_t row = 0;  ///< 0 until it is stored.
    bool postponed = false;
  };
  struct Bucket {
    std::deque<Entry> entries;
    std::uint64_t waiting = 0;  ///< The campaign's cases that the entries stand for.
    std::size_t postponed = 0;
    std::uint64_t examined = 0;
    std::uint64_t finds = 0;  ///< Those of the examined that gave a new core.
    double effort = 0;
    double effort_since_find = 0;  ///< The effort since it last gave a new core.
    bool held = false;
    std::optional<std::pair<Urgency, double>> rank;
  };

  /// Call after each change to a bucket.
  void update(const Key& key);
  static std::pair<Urgency, double> rank_of(const Key& key, const Bucket& bucket);
  void insert(Entry entry, std::uint64_t weight);
  /// Returns the entry, and how many cases it stood for.
  std::pair<Entry, std::uint64_t> extract(const Key& key, std::uint64_t serial);
  void count_waiting(const Key& key, std::int64_t change);

  std::map<Key, Bucket> buckets_;
  std::array<std::set<std::pair<double, const Key*>>, 4> ranked_;  ///< By urgency.
  std::size_t bytes_ = 0;
  std::uint64_t serial_ = 0;

  std::set<Key> unsaved_;
  std::vector<std::int64_t> removed_rows_;
  std::map<Stratum, std::int64_t> unsaved_waiting_;
  std::map<std::pair<Stratum, Explanation>, Trace> unsaved_traces_;
};

}  // namespace outvote
