#pragma once

#include <deque>
#include <functional>
#include <map>

#include "core/execution/history.h"
#include "core/model/waiting_cases.h"
#include "core/store/runs.h"

namespace outvote {

class InputTree;
struct KnownCore;

/// How likely a case is to have a known cause, though it could not be healed.
enum class Likeness : std::uint8_t {
  none,
  fits,   ///< It fits a known trigger, if only loosely.
  cured,  ///< A repair cures it where the trigger fits loosely, which may be chance.
};

/// A pending case with what is known of it in this process alone.
struct QueuedCase : PendingCase {
  /// What ran before it. Only the latest histories are kept.
  std::weak_ptr<const History> history;
  std::size_t place = 0;  ///< In the last batch of the history.
  std::int64_t row = 0;   ///< In the store. 0 if it is not there.
  bool steered = false;
  Likeness likeness = Likeness::none;
  bool is_by_reason = false;  ///< No repair cured it, but a known core has its telling reason.
  bool in_doubt = false;
  bool thorough = false;  ///< It is to be reduced even if it can be healed.
  /// If not null, it was traced to that core, and is now reduced to a variant of it.
  std::shared_ptr<const KnownCore> like;
  std::function<bool(const InputTree&)> keeps;  ///< Must hold while it is reduced. May be empty.
  bool careful = false;  ///< A core of it has failed to repeat, so the next is confirmed at once.
  bool runs_other_code = false;  ///< CodeChecks has picked it.
  bool is_noted = false;         ///< CodeChecks has it too.

  /// About how much memory it holds.
  std::size_t bytes() const;

  /// The same case, for a second look that no count includes.
  QueuedCase uncounted(Likeness to_known) const {
    return {{example, symptom, seconds, Origin::triage}, {}, 0, 0, false, to_known};
  }
};

/// Why a symptom is worth working on. The most pressing comes first.
enum class Urgency : std::uint8_t {
  urgent,   ///< It has no finding yet, or a case that must not be passed over.
  due,      ///< It has had few tries for its cases since it last gave a new finding.
  routine,  ///< More work would only make its counts surer.
};

/// The divergent cases of a run that wait, by symptom. Of each symptom it keeps a bounded number,
/// which stand for the rest. Used by one thread at a time.
///
/// A symptom earns a number of tries each time that its cases double, and whichever has used the
/// least of that goes next. So its 1st, 2nd, 4th, 8th… case are examined, unseen symptoms first,
/// and a common one keeps no rare one waiting.
class TriageQueue {
 public:
  /// Cases of one symptom, which is held until the task is given back.
  struct Task {
    Symptom symptom;
    Urgency urgency = Urgency::routine;
    /// Several to heal, or else one to examine that could not be.
    std::vector<QueuedCase> cases;
    bool to_heal = false;
    bool is_explained = false;  ///< Some case of the symptom has been traced to a core.
  };

  /// What came of a task.
  struct Outcome {
    std::uint64_t tries = 0;
    bool new_finding = false;
    std::string core;  ///< If its case was traced to one that is yet to be confirmed.
  };

  /// Goes on from what `run` has, whose tallies are `symptoms`.
  void load(Store& store, RunId run, std::span<const SymptomTally> symptoms);

  bool knows(const Symptom& symptom) const { return buckets_.contains(symptom); }
  std::size_t symptoms() const { return buckets_.size(); }

  /// Counts cases of a symptom, whether or not they are added.
  void count(const SymptomTally& counted);
  void add(QueuedCase queued);

  /// The best that is at least so urgent.
  std::optional<Task> take(Urgency least);

  /// Those of the symptom's cases that no repair has cured, and that `is_wanted`.
  std::vector<QueuedCase> take_if(const Symptom& symptom,
                                  const std::function<bool(const QueuedCase&)>& is_wanted);

  /// The cases that are left in the task could not be healed, or were not got to.
  void give_back(Task task, const Outcome& outcome);

  /// Ends a case.
  void settle(const QueuedCase& queued, const Explanation& explanation);

  /// It stays stored, but this process does not come back to it.
  void postpone(QueuedCase queued);

  /// How many symptoms that are not held have work of at least that urgency.
  std::size_t waiting(Urgency least) const;

  /// Writes what has changed since it was last called.
  void save(Store& store, RunId run);

 private:
  struct Bucket {
    std::deque<QueuedCase> unhealed;    ///< No repair has been tried on them yet.
    std::vector<QueuedCase> strangers;  ///< No repair has cured them.
    std::uint64_t cases = 0;
    std::uint64_t traced = 0;
    std::uint64_t in_doubt = 0;
    std::uint64_t tries = 0;  ///< Since it last gave a new finding.
    std::size_t needed = 0;   ///< Its cases that must not be passed over.
    std::size_t leads = 0;
    std::size_t stored = 0;
    std::set<std::string> cores;  ///< Those that its cases have been traced to.
    bool has_sample = false;
    bool held = false;
  };

  static std::optional<Urgency> urgency_of(const Bucket& bucket);
  void insert(QueuedCase queued, bool is_stranger);
  /// A core that is new to a symptom may heal its other cases.
  static void note_core(Bucket& bucket, const std::string& id);
  void withdraw(QueuedCase& queued);
  void forget(const QueuedCase& queued);
  /// A case counts as unexplained while it waits and fits no known trigger.
  void set_in_doubt(QueuedCase& queued, bool in_doubt);

  std::map<Symptom, Bucket> buckets_;
  std::size_t bytes_ = 0;

  std::set<Symptom> unsaved_;
  std::vector<QueuedCase> postponed_;
  std::vector<std::int64_t> removed_rows_;
  std::vector<Sample> unsaved_samples_;
  std::map<std::pair<Symptom, Signature>, Tally> unsaved_tallies_;
  std::map<std::pair<Symptom, Explanation>, std::uint64_t> unsaved_traces_;
};

}  // namespace outvote
