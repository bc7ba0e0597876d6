#include "core/triage/triage.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/model/crash.h"
#include "core/secrets/quote.h"
#include "core/store/cores.h"
#include "core/store/evidence.h"
#include "core/store/queues.h"

namespace outvote {
namespace {

using Origin = PendingCase::Origin;

}  // namespace

Triage::Triage(const Roster& roster, const Judge& judge, Generators generators,
               TriageSettings settings, const std::atomic<bool>* stop)
    : panel_(roster, judge, std::move(generators), std::move(settings)),
      stop_(stop),
      dissents_(roster.size()),
      deaths_seen_(roster.size()),
      one_offs_(roster.size()) {}

void Triage::load(Store& store, RunId run) {
  catalog_.load(load_cores(store, run), load_refusals(store, run));
  const std::vector<SymptomTally> symptoms = load_symptoms(store, run);
  queue_.load(store, run, symptoms);
  for (const SymptomTally& counted : symptoms) {
    if (counted.symptom.outvoted) dissents_[counted.symptom.member] += counted.tally.cases;
  }
}

void Triage::save(Store& store, RunId run) {
  const std::scoped_lock lock(mutex_);
  const Catalog::News news = catalog_.take_news();
  for (const CoreRecord& record : news.cores) add_core(store, run, record);
  for (const Alias& alias : news.aliases) add_alias(store, run, alias);
  for (const std::string& notice : news.notices) add_notice(store, run, notice);
  add_refusals(store, run, news.refusals);
  add_evidence(store, run, {std::exchange(lapses_, {})});
  queue_.save(store, run);
}

std::vector<QueuedCase> Triage::cases_of(Example example, Origin origin, double seconds) const {
  const auto shared = std::make_shared<const Example>(std::move(example));
  const Verdict verdict = panel_.judge.decide(shared->signature);
  std::vector<QueuedCase> cases;
  for (Symptom& symptom : catalog_.reasons()->symptoms_in(panel_.judge, *shared, verdict)) {
    cases.push_back({{shared, std::move(symptom), seconds, origin}});
  }
  return cases;
}

void Triage::add(Divergences divergences) {
  catalog_.count_refusals(divergences.refusals);
  const std::scoped_lock lock(mutex_);
  for (QueuedCase& queued : divergences.cases) {
    if (queue_.symptoms() >= most_kinds_kept && !queue_.knows(queued.symptom))
      queued.symptom.reason.clear();
    if (queued.symptom.outvoted) ++dissents_[queued.symptom.member];
    queue_.count({queued.symptom, {queued.example->signature, 1, queued.steered ? 1U : 0U}});
    queue_.add(std::move(queued));
  }
  for (Death& death : divergences.deaths) {
    // Fewer and fewer of one member's deaths are looked into: they mostly have one cause.
    if (std::has_single_bit(++deaths_seen_[death.member]) && deaths_.size() < most_examples) {
      deaths_.push_back(std::move(death));
    }
  }
  std::ranges::move(divergences.histories, std::back_inserter(histories_));
  std::size_t bytes = 0;
  for (const auto& history : histories_) bytes += history->bytes();
  while (bytes > most_bytes_kept && histories_.size() > 1) {
    bytes -= histories_.front()->bytes();
    histories_.pop_front();
  }
}

void Triage::submit(Example example, const std::vector<Alias>& aliases,
                    std::optional<std::size_t> owner) {
  for (QueuedCase& queued : cases_of(std::move(example), Origin::asked, 0)) {
    const bool is_owners = owner ? queued.symptom.member == *owner : !queued.symptom.outvoted;
    const bool is_about_one = owner || std::ranges::any_of(aliases, &Alias::kept);
    if (is_owners || !is_about_one) queued.aliases = aliases;
    with_queue([&](TriageQueue& queue) { queue.add(std::move(queued)); });
  }
}

Experiments& Triage::experiments() {
  return experiments_ ? *experiments_ : experiments_.emplace(panel_, stop_);
}

std::vector<std::pair<Symptom, Examination>> Triage::examine(Example example, bool thorough) {
  std::vector<std::pair<Symptom, Examination>> results;
  for (QueuedCase& queued : cases_of(std::move(example), Origin::asked, 0)) {
    queued.thorough = thorough;
    queued.careful = true;
    Examination& result = results.emplace_back(queued.symptom, Examination()).second;
    outvote::examine(experiments(), catalog_, queued, true, result);
  }
  return results;
}

std::optional<Death> Triage::take_death() {
  const std::scoped_lock lock(mutex_);
  if (deaths_.empty()) return std::nullopt;
  Death death = std::move(deaths_.front());
  deaths_.pop_front();
  return death;
}

std::vector<std::uint64_t> Triage::dissents() {
  const std::scoped_lock lock(mutex_);
  return dissents_;
}

void Triage::settle(const QueuedCase& queued, Explanation::Outcome outcome, const Cores& cores) {
  const Symptom& symptom = queued.symptom;
  Explanation explanation{outcome};
  for (const CoreRef& core : cores) {
    const bool is_own = core->blames(symptom.member);
    for (Alias alias : queued.aliases) {
      // A finding goes on in the first core, if that is still the same member's or a question.
      alias.kept &= core == cores.front() && (symptom.outvoted ? is_own : !core->record.owner);
      alias.core = core->id();
      if (is_own || !symptom.outvoted || !std::ranges::any_of(queued.aliases, &Alias::kept)) {
        catalog_.add_alias(std::move(alias));
      }
    }
    // The others' faults beside its own are counted under their own symptoms.
    if (explanation.cores.empty() || !cores.front()->blames(symptom.member))
      explanation.cores.push_back(core->id());
  }
  const std::scoped_lock lock(mutex_);
  queue_.settle(queued, explanation);
  for (const CoreRef& core : cores) {
    const CoreRef now = catalog_.find(core->id());
    if (!now || now->record.confirmation.stability != Stability::unconfirmed) continue;
    std::vector<QueuedCase>& kept = provisional_[core->id()];
    if (queued.is_needed() || (queued.is_counted() && kept.size() < most_examples))
      kept.push_back(queued);
    break;
  }
  if (outcome != Explanation::Outcome::not_repeated) return;
  if (++one_offs_[symptom.member] <= most_examples) note_one_off(queued);
  const Signature& vote = queued.example->signature;
  if (symptom.own == Status::timeout || vote.killed(symptom.member)) return;
  if (queued.origin != Origin::triage)
    lapses_.push_back({Lapse::Kind::wrong, symptom.member, *queued.example});
}

void Triage::confirm(CoreRecord record) {
  const std::scoped_lock lock(mutex_);
  provisional_.erase(record.id);
  catalog_.confirm(std::move(record));
}

void Triage::retract(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  catalog_.retract(id);
  for (QueuedCase& queued : std::exchange(provisional_[id], {})) {
    queued.row = 0;
    queued.careful = true;
    queue_.add(std::move(queued));
  }
}

void Triage::note_one_off(const QueuedCase& queued) {
  const Example& example = *queued.example;
  const std::size_t member = queued.symptom.member;
  const std::size_t other = leading_camp(panel_.judge.decide(example.signature), panel_.members)[0];
  // The store keeps no values for a case that waits.
  const bool is_lost = is_about_values(queued.symptom) &&
                       example.answers[member].value == example.answers[other].value;
  catalog_.add_notice(
      fmt::format("{} once {}, where {} {}, on the input {}; that did not happen again",
                  panel_.members[member].name,
                  quote_answer(example.answers[member], is_lost ? "gave one value" : "accepted it"),
                  panel_.members[other].name,
                  quote_answer(example.answers[other], is_lost ? "gave another" : "accepted it"),
                  quote_input(example.subject)));
}

}  // namespace outvote
