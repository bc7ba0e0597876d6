#include "core/campaign/result_sequencer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/secrets/quote.h"
#include "core/secrets/secrets.h"
#include "core/store/effort.h"
#include "core/store/input_counts.h"

namespace outvote {
namespace {

constexpr std::string_view backlog_notice_start = "the run ended before the followers had ";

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
}

void ResultSequencer::note(const Absence& absence) {
  if (!noted_absent_.insert(absence.member).second) return;
  const std::string sentence =
      fmt::format("{} was absent for some cases, for which it is not blamed: {}",
                  info_.members[absence.member].name, hide_secrets(absence.reason));
  unsaved_notices_.push_back(sentence);
  untold_notices_.push_back(sentence);
}

void ResultSequencer::note_deaths(std::size_t member, const AnswerList& answers,
                                  std::span<const Case> cases) {
  if (answers.deaths.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const UnexplainedDeath& death : answers.deaths) {
    const std::size_t count = std::max(death.end_case, death.first_case + 1) - death.first_case;
    deaths_.add(info_.members[member].name, death, cases.subspan(death.first_case, count));
  }
}

void ResultSequencer::note_leftovers() {
  const std::scoped_lock lock(mutex_);
  note_unrecorded();
  note_backlog();
}

void ResultSequencer::note_backlog() {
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

void ResultSequencer::note_unrecorded() {
  const Case* first = nullptr;
  std::uint64_t cases = 0;
  for (const auto& [position, result] : early_) {
    const Example* counted = nullptr;
    for (const QueuedCase& queued : result.divergences.cases) {
      const auto is_known = [&](const TriageQueue& queue) { return queue.knows(queued.symptom); };
      if (queued.example.get() == counted || recipients_.triage.with_queue(is_known)) continue;
      counted = queued.example.get();
      if (cases++ == 0) first = &counted->subject;
    }
  }
  if (first == nullptr) return;
  add_notice(store_, run_,
             fmt::format("the run ended while one job was still busy, so {} later case{} that "
                         "diverged in a new way went uncounted, such as {}; --resume with a longer "
                         "--time runs them again",
                         cases, cases == 1 ? "" : "s", quote_input(*first)));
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
