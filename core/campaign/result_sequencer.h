#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/campaign/backlog.h"
#include "core/campaign/death_notices.h"
#include "core/guidance/guidance.h"
#include "core/model/progress.h"
#include "core/model/scorecard.h"
#include "core/store/examples.h"
#include "core/triage/triage.h"

namespace outvote {

/// The cases at positions [first, first + count) of this shard. It lies within one round.
struct CaseRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// A member could not be started or reached.
struct Absence {
  std::size_t member = 0;
  std::string reason;
};

/// What came of some consecutive cases.
struct BatchResult {
  CaseRange cases;
  std::vector<Tally> tallies;
  Divergences divergences;
  std::vector<Absence> absences;
  Feedback feedback;
  std::vector<RepairRate> repairs;
  Effort effort;
  std::vector<OwedCase> owed;
};

/// Records results in the order of their cases, whatever order they arrive in. So the store always
/// holds exactly the cases before some position, which is where a resumed run starts. Results
/// behind a gap that is never filled are dropped.
///
/// Safe to use from several threads, but `note_leftovers`, `checkpoint` and `announce` are for one.
/// Only they touch the store and `progress`, so no job waits for a commit or for a terminal.
class ResultSequencer {
 public:
  /// What it passes the results on to. All of it must outlive the sequencer.
  struct Recipients {
    Guidance& guidance;
    Triage& triage;
    Backlog& backlog;
  };

  /// Goes on from what `run` has already. Nothing else may use `store` or `progress` meanwhile.
  ResultSequencer(Store& store, RunId run, Recipients recipients, MemberList followers,
                  Progress& progress);

  /// Returns the position before which all cases are now recorded.
  std::uint64_t submit(BatchResult result);

  /// Records the whole panel's votes on `owed`, which were recorded without the followers.
  void submit_in_place_of(std::span<const OwedCase> owed, BatchResult result);

  /// Counts the deaths in a member's answers to `cases` at once, since these may never be recorded.
  void note_deaths(std::size_t member, const AnswerList& answers, std::span<const Case> cases);

  /// For when no more results will come: tells of divergences behind a gap, if none like them was
  /// recorded, and of the cases that the followers did not get to.
  void note_leftovers();

  /// Makes all that is recorded durable.
  void checkpoint(double seconds, bool finished);

  /// Fills in the counts of `snapshot` and passes it to `event`.
  void announce(Snapshot snapshot, void (Progress::*event)(const Snapshot&));

  std::uint64_t position();

 private:
  void record_votes(BatchResult& result);
  void note_unrecorded();
  void note_backlog();
  void save();
  void note(const Absence& absence);

  std::mutex mutex_;
  Store& store_;
  RunId run_;
  Recipients recipients_;
  MemberList followers_;
  Progress& progress_;
  RunInfo info_;
  std::uint64_t position_;
  std::uint64_t divergent_ = 0;
  std::map<std::uint64_t, BatchResult> early_;         ///< By first position.
  std::unordered_map<Bytes, Tally> unsaved_;           ///< By signature.
  std::unordered_map<Bytes, std::uint64_t> replaced_;  ///< By signature. All are steered.
  std::vector<RepairRate> unsaved_repairs_;
  Effort unsaved_effort_;
  std::vector<std::string> unsaved_notices_;
  std::vector<std::string> untold_notices_;
  std::set<std::size_t> noted_absent_;
  DeathNotices deaths_;
};

}  // namespace outvote
