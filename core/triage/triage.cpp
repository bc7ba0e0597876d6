#include "core/triage/triage.h"

#include <bit>

#include "core/model/dissent.h"
#include "core/store/causes.h"

namespace outvote {
namespace {

constexpr std::size_t history_bytes = std::size_t{16} << 20;
constexpr std::size_t most_deaths = 4;

}  // namespace

Triage::Triage(Store& store, RunId run, const Judge& judge, const Generators& generators,
               const TriageSettings& settings)
    : generators_(generators),
      settings_(settings),
      catalog_(load_run(store, run).members, judge, load_causes(store, run)),
      queue_(store, run),
      dissents_(load_run(store, run).members.size()) {
  for (const Tally& tally : load_tallies(store, run)) count_dissents(tally.signature, tally.cases);
}

void Triage::count_dissents(const Signature& signature, std::uint64_t cases) {
  for (const std::size_t member : dissenters(signature)) dissents_[member] += cases;
}

std::vector<std::uint64_t> Triage::dissents() {
  const std::scoped_lock lock(mutex_);
  return dissents_;
}

void Triage::add(Divergences divergences) {
  const std::scoped_lock lock(mutex_);
  for (QueuedCase& queued : divergences.cases) {
    count_dissents(queued.stratum.signature, 1);
    queue_.add(std::move(queued));
  }
  for (const auto& [stratum, cases] : divergences.passed_over) {
    count_dissents(stratum.signature, cases);
    queue_.pass_over(stratum, cases);
  }
  for (Death& death : divergences.deaths) {
    // Fewer and fewer of one member's deaths are looked into: they mostly have one cause.
    const std::uint64_t seen = ++deaths_seen_[death.member];
    if (deaths_.size() < most_deaths && std::has_single_bit(seen)) {
      deaths_.push_back(std::move(death));
    }
  }
  if (!divergences.history) return;
  histories_.push_back(std::move(divergences.history));
  std::size_t bytes = 0;
  for (const auto& history : histories_) bytes += history->bytes();
  while (bytes > history_bytes && histories_.size() > 1) {
    bytes -= histories_.front()->bytes();
    histories_.pop_front();
  }
}

std::optional<Death> Triage::take_death() {
  const std::scoped_lock lock(mutex_);
  if (deaths_.empty()) return std::nullopt;
  Death death = std::move(deaths_.front());
  deaths_.pop_front();
  return death;
}

void Triage::add_met(std::vector<Example> examples, double seconds) {
  const TriggerScreen current = screen();
  for (Example& example : examples) {
    Crashes crashes = crashes_in(views_of(example.answers), example.subject.input);
    const Match match = current.match(example.subject, example.signature, crashes);
    if (match == Match::firm) continue;
    QueuedCase queued{{std::move(example.subject),
                       {example.signature, match},
                       seconds,
                       QueuedCase::Origin::triage},
                      std::move(crashes),
                      current.size()};
    const std::scoped_lock lock(mutex_);
    queue_.add(std::move(queued));
  }
}

void Triage::save(Store& store, RunId run) {
  // Under the lock, so that no trace is stored without the causes that it names.
  const std::scoped_lock lock(mutex_);
  const Catalog::News news = catalog_.take_news();
  for (const Cause& cause : news.causes) add_cause(store, run, cause);
  for (const std::string& notice : news.notices) add_notice(store, run, notice);
  queue_.save(store, run);
}

}  // namespace outvote
