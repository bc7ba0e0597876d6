#include "core/campaign/batch_voter.h"

#include <algorithm>
#include <unordered_map>

#include "core/model/answer_list.h"
#include "core/model/crash.h"
#include "core/model/dissent.h"
#include "core/model/validator.h"
#include "core/triage/triage.h"

namespace outvote {
namespace {

constexpr std::size_t cases_kept = 3000;
constexpr std::size_t bytes_kept = std::size_t{2} << 20;
constexpr std::size_t most_spares = 3;

/// The refusals of a run's first cases are counted, and then those of one case in so many.
constexpr std::uint64_t first_refusals_counted = 256;
constexpr std::uint64_t refusal_sampling = 64;

/// Larger batches fall out of the cache, and smaller ones cost more hand-overs between threads.
constexpr std::size_t max_batch_size = 2048;
/// Long enough to hide the cost of a batch, short enough for smooth progress and a prompt end.
constexpr double target_batch_seconds = 0.1;

/// A batch is stuck once it has taken so many times as long as any before it, and so many seconds.
constexpr double stuck_factor = 10;
constexpr double least_stuck_seconds = 1;

/// What is known of the cases of one batch that have one signature, beside their tally.
struct Group {
  std::size_t tally = 0;
  bool divergent = false;
  bool unanimous = false;
  bool has_crash = false;
};

}  // namespace

std::size_t RecentBatches::bytes_of(const std::vector<Case>& cases) {
  std::size_t bytes = cases.size() * sizeof(Case);
  for (const Case& subject : cases) bytes += subject.input.capacity() + subject.choices.capacity();
  return bytes;
}

std::vector<Case>& RecentBatches::begin_batch() {
  if (!batches_.empty()) {
    Batch& last = batches_.back();
    last.bytes = bytes_of(*last.cases);
    count_ += last.count;
    bytes_ += last.bytes;
  }
  while (batches_.size() > 1 && (count_ > cases_kept || bytes_ > bytes_kept)) {
    Batch& oldest = batches_.front();
    count_ -= oldest.count;
    bytes_ -= oldest.bytes;
    if (!oldest.shared && spares_.size() < most_spares) spares_.push_back(std::move(oldest.cases));
    batches_.pop_front();
  }
  if (spares_.empty()) spares_.push_back(std::make_shared<std::vector<Case>>());
  batches_.push_back({std::move(spares_.back())});
  spares_.pop_back();
  return *batches_.back().cases;
}

std::shared_ptr<const History> RecentBatches::history() {
  auto history = std::make_shared<History>();
  batches_.back().bytes = bytes_of(latest());
  for (Batch& batch : batches_) {
    batch.shared = true;
    history->batches.push_back({batch.cases, batch.count, batch.bytes});
  }
  return history;
}

BatchVoter::BatchVoter(const JobContext& context, MemberList unasked)
    : context_(context),
      runner_(context.roster, context.judge, std::move(unasked)),
      repair_rules_(context.settings.repairs) {
  std::erase_if(repair_rules_, [this](const RepairRule& rule) {
    return contains(runner_.unasked(), rule.member);
  });
  for (const std::size_t member : runner_.everyone()) {
    const RosterEntry& entry = context.roster[member];
    least_size_ = std::max(least_size_, std::min(entry.instances * entry.batch, max_batch_size));
  }
  size_ = least_size_;
  if (context.settings.make_comparers) comparers_ = context.settings.make_comparers();
  const MemberList followers = followers_of(context.roster);
  is_for_followers_ = !followers.empty() && runner_.unasked().empty();
  std::erase_if(comparers_, [&](const std::unique_ptr<Comparer>& comparer) {
    return contains(followers, comparer->member()) != is_for_followers_;
  });
}

std::vector<Case>& BatchVoter::begin_batch() {
  batch_watch_ = Stopwatch();
  return recent_.begin_batch();
}

std::optional<BatchResult> BatchVoter::run(std::span<const Provenance> provenances,
                                           const BatchOptions& options, const Watcher& watch) {
  provenances_ = provenances;
  const std::span<const Case> cases = std::span(recent_.latest()).first(provenances.size());
  cases_ = cases.first(runner_.ask(cases, options));
  // A scheduler that interrupts a run signals the implementations too.
  std::vector<SuspectDeath> deaths;
  if (!interrupted()) deaths = deaths_in(runner_, runner_.everyone(), cases);
  const bool stopped = options.stopped() && !interrupted();
  if (stopped && (longest_batch_ > 0 || !is_for_followers_) &&
      batch_watch_.seconds() > std::max(least_stuck_seconds, stuck_factor * longest_batch_)) {
    std::ranges::move(stuck_in(runner_, cases), std::back_inserter(deaths));
  }
  // The batch may never be recorded, so its evidence does not wait for that.
  Evidence evidence;
  for (const std::unique_ptr<Comparer>& comparer : comparers_) {
    cases_ = cases.first(
        comparer->compare(runner_, cases, cases_.size(), &context_.last_call, evidence));
  }
  std::optional<BatchResult> result = vote(options, watch, evidence);
  account_for(std::move(deaths), stopped, evidence);
  if (!interrupted()) context_.sequencer.note(std::move(evidence));
  return interrupted() && !comparers_.empty() ? std::nullopt : std::move(result);
}

bool BatchVoter::interrupted() const {
  return context_.settings.interrupt != nullptr && *context_.settings.interrupt;
}

void BatchVoter::account_for(std::vector<SuspectDeath> deaths, bool stopped, Evidence& evidence) {
  for (SuspectDeath& suspect : deaths) {
    const auto is_open = [&] {
      return stopped && suspect.death.sequel == UnexplainedDeath::Sequel::cut_short;
    };
    if (is_open()) look_again(runner_, context_.last_call, suspect);
    context_.sequencer.note_death(suspect.member, suspect.death, suspect.suspects);
    std::optional<Lapse> lapse = lapse_of(suspect, context_.judge, context_.roster.size());
    if (!lapse) continue;
    const Status failure = suspect.death.failure.status;
    // The followers' cases are counted already.
    if (is_open() && failure == Status::timeout && !is_for_followers_) {
      lapse->number = provenances_[suspect.death.first_case].number;
    }
    evidence.lapses.push_back(*lapse);
    lapse->of_baseline = true;
    for (const std::unique_ptr<Comparer>& comparer : comparers_) {
      if (lapse->kind == Lapse::Kind::cut_short && comparer->member() == suspect.member &&
          comparer->fails_too(suspect.suspects, failure)) {
        evidence.lapses.push_back(*lapse);
      }
    }
  }
}

void BatchVoter::note_crashes(std::size_t index, Evidence& evidence) {
  const CampaignSettings& settings = context_.settings;
  const std::shared_ptr<Validator>& validator = settings.triage.validator;
  if (validator && !validator->valid(cases_[index], settings.interrupt)) return;
  const Example example = runner_.example(index);
  for (const std::size_t member : runner_.everyone()) {
    const AnswerView answer = example.answers[member].view();
    if (answer.status != Status::crash || killed_from_outside(answer) ||
        (settings.is_excused && settings.is_excused(example, member))) {
      continue;
    }
    evidence.lapses.push_back({Lapse::Kind::died_with_all, member, example});
  }
}

std::optional<BatchResult> BatchVoter::vote(const BatchOptions& options, const Watcher& watch,
                                            Evidence& evidence) {
  if (cases_.empty()) return std::nullopt;
  recent_.set_count(cases_.size());
  history_.reset();
  BatchResult result{.cases = {.count = cases_.size()}};
  count(watch, result, evidence);
  for (const auto& comparer : comparers_) result.compared.push_back(comparer->member());

  auto repaired = repairer_.repair(cases_, {.stop = options.stop});
  if (!repaired) return std::nullopt;
  result.repairs = repairer_.rates();
  for (const Repaired& each : *repaired) {
    divergent_.erase(each.index);
    for (const auto& comparer : comparers_)
      comparer->compare(each.variant, &context_.last_call, evidence);
  }
  for (auto& [index, example] : divergent_) hand_over(std::move(example), index, index, result);
  if (!repaired->empty()) count_variants(std::move(*repaired), result);
  result.effort.seconds = runner_.take_seconds();
  adapt_size(cases_.size());
  return result;
}

void BatchVoter::count(const Watcher& watch, BatchResult& result, Evidence& evidence) {
  std::unordered_map<Bytes, Group> groups;
  auto last = groups.end();
  divergent_.clear();
  tally_of_.resize(cases_.size());
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    const std::size_t step = runner_.sign(index, signature_);
    if (watch) watch(index, step, signature_);
    if (last == groups.end() || last->first != signature_.bytes()) {
      last = groups.find(signature_.bytes());
    }
    if (last == groups.end()) {
      const Group first{result.tallies.size(), signature_.divergent(), is_unanimous(signature_),
                        has_status(signature_, Status::crash)};
      last = groups.emplace(signature_.bytes(), first).first;
      result.tallies.push_back({signature_});
    }
    Group& group = last->second;
    const bool steered = provenances_[index].steered;
    tally_of_[index] = group.tally;
    ++result.tallies[group.tally].cases;
    if (steered) ++result.tallies[group.tally].steered;
    if (const auto& observe = context_.settings.observe) observe(cases_[index], signature_);
    const std::uint64_t number = provenances_[index].number;
    if ((number < first_refusals_counted || number % refusal_sampling == 0) &&
        has_status(signature_, Status::error)) {
      count_refusals(index, step, result.divergences.refusals);
    }
    if (group.divergent) divergent_.emplace(index, runner_.example(index));
    if (group.has_crash && !group.divergent) note_crashes(index, evidence);
    if (!group.unanimous && context_.sequencer.has_room_for(cases_[index])) {
      result.contested.push_back({number, cases_[index]});
    }
  }

  for (const std::size_t member : runner_.everyone()) {
    for (const UnexplainedDeath& death : runner_.list(member).deaths) {
      const std::size_t end = std::min(death.end_case, cases_.size());
      if (death.first_case >= end) continue;
      result.divergences.deaths.push_back({member, death.failure, history(result), death.first_case,
                                           end, context_.clock.seconds()});
    }
    if (const std::optional<BytesView> reason = runner_.absence(member, cases_.size())) {
      result.absences.push_back({member, Bytes(*reason)});
    }
  }
}

void BatchVoter::count_variants(std::vector<Repaired> repaired, BatchResult& result) {
  std::vector<Case>& variants = recent_.begin_batch();
  variants.clear();
  for (const Repaired& each : repaired) variants.push_back(each.variant.subject);
  recent_.set_count(variants.size());

  history_.reset();
  for (std::size_t index = 0; index < repaired.size(); ++index) {
    const std::size_t place = repaired[index].index;
    Example& variant = repaired[index].variant;
    const std::uint64_t steered = provenances_[place].steered ? 1 : 0;
    Tally& original = result.tallies[std::exchange(tally_of_[place], result.tallies.size())];
    --original.cases;
    original.steered -= steered;
    result.tallies.push_back({variant.signature, 1, steered});
    if (variant.signature.divergent()) hand_over(std::move(variant), place, index, result);
  }
}

void BatchVoter::count_refusals(std::size_t index, std::size_t step, Refusals& refusals) {
  const std::span<const AnswerView> answers = runner_.answers(index, step);
  const MemberList outvoted =
      signature_.divergent() ? context_.judge.decide(signature_).outliers : MemberList();
  for (std::size_t member = 0; member < answers.size(); ++member) {
    if (answers[member].status != Status::error) continue;
    refusals[{member, gist_of(answers[member].value, cases_[index].input)}] +=
        contains(outvoted, member) ? 0 : 1;
  }
}

void BatchVoter::hand_over(Example example, std::size_t index, std::size_t place,
                           BatchResult& result) {
  // Triage passes over no case of the corpus, and with followers it gets each with the whole vote.
  const bool is_from_corpus =
      runner_.unasked().empty() && provenances_[index].number < context_.inputs.corpus_size();
  const auto origin = is_from_corpus ? QueuedCase::Origin::corpus : QueuedCase::Origin::campaign;
  for (QueuedCase& queued :
       context_.triage.cases_of(std::move(example), origin, context_.clock.seconds())) {
    queued.history = history(result);
    queued.place = place;
    queued.steered = provenances_[index].steered;
    result.divergences.cases.push_back(std::move(queued));
  }
}

const std::shared_ptr<const History>& BatchVoter::history(BatchResult& result) {
  if (!history_) result.divergences.histories.push_back(history_ = recent_.history());
  return history_;
}

void BatchVoter::adapt_size(std::size_t cases) {
  longest_batch_ = std::max(longest_batch_, batch_watch_.seconds());
  const double fitting =
      static_cast<double>(cases) * target_batch_seconds / (batch_watch_.seconds() + 1e-9);
  const std::size_t most = std::min(max_batch_size, 2 * size_);
  size_ = static_cast<std::size_t>(
      std::clamp(fitting, static_cast<double>(least_size_), static_cast<double>(most)));
}

}  // namespace outvote
