#include "core/campaign/ledger.h"
#include "core/secrets/secrets.h"

#include <fmt/core.h>

namespace outvote {

Ledger::Ledger(Store& store, RunId run, Steering& steering, Triage& triage, Progress& progress)
    : store_(store),
      run_(run),
      steering_(steering),
      triage_(triage),
      progress_(progress),
      info_(load_run(store, run)),
      sampler_(store, run),
      position_(info_.cases) {
  for (const Tally& tally : load_tallies(store, run)) {
    if (tally.signature.divergent()) divergent_ += tally.cases;
  }
}

bool Ledger::wants(const Signature& signature, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  return sampler_.wants(signature, size);
}

std::uint64_t Ledger::submit(BatchResult result) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t first = result.cases.first;
  early_.emplace(first, std::move(result));
  while (!early_.empty() && early_.begin()->first == position_) {
    book(early_.extract(early_.begin()).mapped());
  }
  return position_;
}

void Ledger::book(BatchResult& result) {
  for (const Tally& tally : result.tallies) {
    Tally& sum = unsaved_[tally.signature.bytes()];
    sum.cases += tally.cases;
    sum.steered += tally.steered;
    if (tally.signature.divergent()) divergent_ += tally.cases;
  }
  for (const Sample& sample : result.samples) sampler_.offer(sample);
  triage_.add(std::move(result.divergences));
  for (const Absence& absence : result.absences) note(absence);
  position_ += result.cases.count;
  steering_.book(result.feedback, position_);
}

void Ledger::note(const Absence& absence) {
  if (!noted_absent_.insert(absence.member).second) return;
  const std::string sentence =
      fmt::format("{} was absent for some cases, for which it is not blamed: {}",
                  info_.members[absence.member].name, hide_secrets(absence.reason));
  add_notice(store_, run_, sentence);
  progress_.notice(sentence);
}

void Ledger::note_deaths(std::size_t member, const AnswerList& answers,
                         std::span<const Case> cases) {
  if (answers.deaths.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const UnexplainedDeath& death : answers.deaths) {
    const std::size_t count = std::max(death.end_case, death.first_case + 1) - death.first_case;
    mishaps_.add(info_.members[member].name, death, cases.subspan(death.first_case, count));
  }
}

void Ledger::note_unbooked() {
  const std::scoped_lock lock(mutex_);
  const Case* first = nullptr;
  std::uint64_t cases = 0;
  for (const auto& [position, result] : early_) {
    for (const Sample& sample : result.samples) {
      const Signature& signature = sample.example.signature;
      const auto tally = std::ranges::find(result.tallies, signature, &Tally::signature);
      if (sampler_.has(signature) || tally == result.tallies.end()) continue;
      if (first == nullptr) first = &sample.example.subject;
      cases += tally->cases;
    }
  }
  if (first == nullptr) return;
  add_notice(store_, run_,
             fmt::format("the run ended while one job was still busy, so {} later case{} that "
                         "diverged in a new way went uncounted, such as {}; --resume with a longer "
                         "--time runs them again",
                         cases, cases == 1 ? "" : "s", quote_input(*first)));
}

void Ledger::checkpoint(double seconds, bool finished) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [signature, sum] : unsaved_) {
    add_tally(store_, run_, {Signature(signature), sum.cases, sum.steered});
  }
  unsaved_.clear();
  mishaps_.save(store_, run_);
  triage_.save(store_, run_);
  steering_.save();
  save_position(store_, run_, position_, seconds, finished);
  store_.commit();
}

void Ledger::announce(Snapshot snapshot, void (Progress::*event)(const Snapshot&)) {
  const std::scoped_lock lock(mutex_);
  snapshot.cases = position_;
  snapshot.divergent = divergent_;
  snapshot.findings = triage_.catalog().findings();
  (progress_.*event)(snapshot);
}

std::uint64_t Ledger::position() {
  const std::scoped_lock lock(mutex_);
  return position_;
}

}  // namespace outvote
