#include "core/triage/triage.h"

#include <bit>

#include "core/model/dissent.h"
#include "core/store/cores.h"
#include "core/triage/structure.h"

namespace outvote {
namespace {

bool crashes_alike(const KnownCore& core, std::size_t member, BytesView input,
                   const Crashes& crashes) {
  const auto crash = crashes.find(member);
  return crash == crashes.end() ||
         same_site(crash->second, input,
                   crash_site(core.example.answers[member].view(), core.example.subject.input),
                   core.example.subject.input);
}

constexpr std::size_t history_bytes = std::size_t{16} << 20;
constexpr std::size_t most_deaths = 4;

}  // namespace

Match TriggerScreen::match(const Case& subject, const Signature& signature,
                           const Crashes& crashes) const {
  std::unique_ptr<Structure> structure;
  std::vector<std::optional<Match>> matches(cores_->size());
  const auto match_of = [&](std::size_t index) {
    if (!structure) structure = make_structure(subject, generators_, settings_);
    if (!matches[index]) matches[index] = structure->match((*cores_)[index]->pattern);
    return *matches[index];
  };
  const std::size_t witness = camps_of(signature).front().front();
  Match worst = Match::firm;
  for (const std::size_t member : dissenters(signature)) {
    Match best = Match::none;
    for (std::size_t index = 0; index < cores_->size() && best < worst; ++index) {
      const KnownCore& core = *(*cores_)[index];
      if (contains(core.inconsistent, member)) {
        best = std::max({best, Match::loose, match_of(index)});
      } else if (core.inconsistent.empty() &&
                 parts_alike(core.signature, signature, {member, witness}) &&
                 crashes_alike(core, member, subject.input, crashes)) {
        best = std::max(best, match_of(index));
      }
    }
    worst = std::min(worst, best);
    if (worst == Match::none) break;
  }
  return worst;
}

Crashes crashes_in(std::span<const AnswerView> answers, BytesView input) {
  Crashes crashes;
  for (std::size_t member = 0; member < answers.size(); ++member) {
    if (answers[member].status != Status::crash) continue;
    crashes[member] = crash_site(answers[member], input);
  }
  return crashes;
}

Triage::Triage(Store& store, RunId run, const Judge& judge, const Generators& generators,
               const TriageSettings& settings)
    : generators_(generators),
      settings_(settings),
      catalog_(load_run(store, run).members, judge, load_cores(store, run)),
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
  // Under the lock, so that no trace is stored without the cores that it names.
  const std::scoped_lock lock(mutex_);
  const Catalog::News news = catalog_.take_news();
  for (const CoreRecord& record : news.cores) add_core(store, run, record);
  for (const std::string& notice : news.notices) add_notice(store, run, notice);
  queue_.save(store, run);
}

}  // namespace outvote
