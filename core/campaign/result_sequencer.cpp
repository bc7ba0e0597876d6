#include "core/campaign/result_sequencer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/secrets/secrets.h"
#include "core/store/evidence.h"
#include "core/store/runs.h"

namespace outvote {
namespace {

constexpr std::string_view backlog_notice_start = "the run ended before the followers had ";

/// The room for a run's contested cases: some ten thousand short ones.
constexpr std::size_t most_contested_bytes = std::size_t{1} << 20;
constexpr std::size_t bytes_a_row = 64;

}  // namespace

ResultSequencer::ResultSequencer(Store& store, RunId run, Recipients recipients,
                                 MemberList followers, Progress& progress)
    : store_(store),
      run_(run),
      recipients_(recipients),
      followers_(std::move(followers)),
      progress_(progress),
      info_(load_run(store, run)),
      position_(info_.cases) {
  for (const Tally& tally : load_tallies(store, run)) {
    if (tally.signature.divergent()) divergent_ += tally.cases;
  }
  remove_contested_before(store, run);
  for (const ContestedCase& contested : load_contested(store, run)) has_room_for(contested.subject);
}

bool ResultSequencer::has_room_for(const Case& subject) {
  return contested_bytes_ <= most_contested_bytes &&
         (contested_bytes_ += bytes_a_row + subject.input.size() + subject.choices.size()) <=
             most_contested_bytes;
}

std::uint64_t ResultSequencer::submit(BatchResult result) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t first = result.cases.first;
  early_.emplace(first, std::move(result));
  while (!early_.empty() && early_.begin()->first == position_) {
    BatchResult next = std::move(early_.extract(early_.begin()).mapped());
    record_votes(next);
    position_ += next.cases.count;
    recipients_.backlog.add(std::move(next.owed));
    recipients_.guidance.learn(next.feedback, position_);
  }
  return position_;
}

void ResultSequencer::submit_in_place_of(std::span<const OwedCase> owed, BatchResult result) {
  const std::scoped_lock lock(mutex_);
  for (const OwedCase& each : owed) {
    ++replaced_[each.vote.bytes()];
    if (each.vote.divergent()) --divergent_;
    recipients_.backlog.settle(each);
  }
  record_votes(result);
}

void ResultSequencer::record_votes(BatchResult& result) {
  for (const Tally& tally : result.tallies) {
    if (tally.cases == 0) continue;
    Tally& sum = unsaved_[tally.signature.bytes()];
    sum.cases += tally.cases;
    sum.steered += tally.steered;
    if (tally.signature.divergent()) divergent_ += tally.cases;
  }
  recipients_.triage.add(std::move(result.divergences));
  for (const Absence& absence : result.absences) note(absence);
  unsaved_repairs_.insert(unsaved_repairs_.end(), result.repairs.begin(), result.repairs.end());
  unsaved_effort_.add(result.effort);
  for (const std::size_t member : result.compared) unsaved_compared_[member] += result.cases.count;
  std::ranges::move(result.contested, std::back_inserter(unsaved_contested_));
}

void ResultSequencer::note(const Absence& absence) {
  if (!noted_absent_.insert(absence.member).second) return;
  const std::string sentence =
      fmt::format("{} was absent for some cases, for which it is not blamed: {}",
                  info_.members[absence.member].name, hide_secrets(absence.reason));
  unsaved_notices_.push_back(sentence);
  untold_notices_.push_back(sentence);
}

void ResultSequencer::note_death(std::size_t member, const UnexplainedDeath& death,
                                 std::span<const Case> suspects) {
  const std::scoped_lock lock(mutex_);
  deaths_.add(info_.members[member].name, death, suspects);
}

void ResultSequencer::note(Evidence evidence) {
  if (evidence.lapses.empty() && evidence.changes.empty() && evidence.unexamined.empty()) return;
  const std::scoped_lock lock(mutex_);
  unsaved_evidence_.push_back(std::move(evidence));
}

void ResultSequencer::note_backlog() {
  const std::scoped_lock lock(mutex_);
  for (const std::string& notice : load_notices(store_, run_)) {
    if (notice.starts_with(backlog_notice_start)) remove_notice(store_, run_, notice);
  }
  const std::uint64_t left = recipients_.backlog.left();
  if (left == 0) return;
  add_notice(store_, run_,
             fmt::format("{}answered {} of the cases that are in the corpus or showed something "
                         "new; --resume with a longer --time goes on with them",
                         backlog_notice_start, left));
}

void ResultSequencer::submit_unrecorded() {
  const std::scoped_lock lock(mutex_);
  recipients_.triage.with_queue([&](TriageQueue& queue) {
    for (const auto& [position, result] : early_) {
      for (const QueuedCase& queued : result.divergences.cases) {
        if (queue.knows(queued.symptom)) continue;
        QueuedCase uncounted = queued;
        uncounted.origin = QueuedCase::Origin::asked;
        queue.add(std::move(uncounted));
      }
    }
  });
}

void ResultSequencer::checkpoint(double seconds, bool finished) {
  {
    const std::scoped_lock lock(mutex_);
    save();
    save_position(store_, run_, position_, seconds, finished);
  }
  store_.commit();
}

void ResultSequencer::save() {
  for (const auto& [signature, sum] : std::exchange(unsaved_, {})) {
    add_tally(store_, run_, {Signature(signature), sum.cases, sum.steered});
  }
  for (const auto& [signature, cases] : std::exchange(replaced_, {})) {
    lower_tally(store_, run_, {Signature(signature), cases, cases});
  }
  for (const RepairRate& rate : std::exchange(unsaved_repairs_, {}))
    add_repairs(store_, run_, rate);
  for (const std::string& notice : std::exchange(unsaved_notices_, {})) {
    add_notice(store_, run_, notice);
  }
  unsaved_effort_.seconds.resize(info_.members.size());
  unsaved_effort_.followers = followers_;
  add_effort(store_, run_, std::exchange(unsaved_effort_, {}));
  deaths_.save(store_, run_);
  for (const Evidence& evidence : std::exchange(unsaved_evidence_, {})) {
    add_evidence(store_, run_, evidence);
  }
  remove_counted_lapses(store_, run_, position_ * info_.shard.count + info_.shard.index);
  for (const auto& [member, cases] : std::exchange(unsaved_compared_, {})) {
    add_compared(store_, run_, member, cases);
  }
  for (const ContestedCase& contested : std::exchange(unsaved_contested_, {})) {
    add_contested(store_, run_, contested);
  }
  recipients_.triage.save(store_, run_);
  recipients_.guidance.save();
  recipients_.backlog.save(store_, run_);
}

void ResultSequencer::announce(Snapshot snapshot, void (Progress::*event)(const Snapshot&)) {
  std::vector<std::string> notices;
  {
    const std::scoped_lock lock(mutex_);
    snapshot.cases = position_;
    snapshot.divergent = divergent_;
    notices.swap(untold_notices_);
  }
  snapshot.findings = recipients_.triage.catalog().findings();
  for (const std::string& notice : notices) progress_.notice(notice);
  (progress_.*event)(snapshot);
}

std::uint64_t ResultSequencer::position() {
  const std::scoped_lock lock(mutex_);
  return position_;
}

}  // namespace outvote
