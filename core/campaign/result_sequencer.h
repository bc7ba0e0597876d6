#pragma once

#include <atomic>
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
  MemberList compared;  ///< Those whose baselines have had these cases too.
  std::vector<ContestedCase> contested;
};

/// Records results in the order of their cases, whatever order they arrive in. So the store always
/// holds exactly the cases before some position, which is where a resumed run starts. Results
/// behind a gap that is never filled are dropped.
///
/// Safe to use from several threads, but `note_backlog`, `checkpoint` and `announce` are for one.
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

  // These count at once, since the batches that they come from may never be recorded.
  void note_death(std::size_t member, const UnexplainedDeath& death,
                  std::span<const Case> suspects);
  void note(Evidence evidence);

  /// Whether a contested case is to be kept. If so, it has taken its room.
  bool has_room_for(const Case& subject);

  /// For when a gap may never be filled: gives triage the divergences behind it, if none like them
  /// was recorded.
  void submit_unrecorded();

  /// For when no more results will come: tells of the cases that the followers did not get to.
  void note_backlog();

  /// Makes all that is recorded durable.
  void checkpoint(double seconds, bool finished);

  /// Fills in the counts of `snapshot` and passes it to `event`.
  void announce(Snapshot snapshot, void (Progress::*event)(const Snapshot&));

  std::uint64_t position();

 private:
  void record_votes(BatchResult& result);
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
  std::vector<Evidence> unsaved_evidence_;
  std::map<std::size_t, std::uint64_t> unsaved_compared_;  ///< By member.
  std::vector<ContestedCase> unsaved_contested_;
  std::atomic<std::size_t> contested_bytes_ = 0;
};

}  // namespace outvote
