#include "core/campaign/batch_voter.h"

#include <algorithm>
#include <unordered_map>

#include "core/model/answer_list.h"
#include "core/model/dissent.h"
#include "core/triage/triage.h"

namespace outvote {
namespace {

constexpr std::size_t cases_kept = 3000;
constexpr std::size_t bytes_kept = std::size_t{2} << 20;
constexpr std::size_t most_spares = 3;

/// Screens the divergent cases of a job's latest batch, and copies no more of them than triage has
/// room for. The others are only counted.
class DivergenceFilter {
 public:
  DivergenceFilter(Triage& triage, RecentBatches& recent, double seconds)
      : triage_(triage), recent_(recent), seconds_(seconds) {}

  /// Takes the case at `index`. `answers` may be left empty if nobody crashed.
  void add(std::size_t index, const Signature& signature, std::span<const AnswerView> answers,
           bool from_corpus, bool steered);
  void add(std::size_t member, const UnexplainedDeath& death);

  Divergences take() { return std::move(divergences_); }

 private:
  const std::shared_ptr<const History>& history();

  Triage& triage_;
  RecentBatches& recent_;
  double seconds_;
  std::optional<TriggerScreen> screen_;
  std::map<TriageQueue::Key, std::size_t> room_;
  Divergences divergences_;
};

void DivergenceFilter::add(std::size_t index, const Signature& signature,
                           std::span<const AnswerView> answers, bool from_corpus, bool steered) {
  if (!screen_) screen_.emplace(triage_.screen());
  const Case& subject = recent_.latest()[index];
  Crashes crashes = crashes_in(answers, subject.input);
  const TriageQueue::Key key{
      {signature, screen_->match(subject, signature, crashes), steered},
      from_corpus ? QueuedCase::Origin::corpus : QueuedCase::Origin::campaign};
  const auto [room, added] = room_.try_emplace(key);
  if (added) {
    room->second = triage_.with_queue([&](const TriageQueue& queue) { return queue.room(key); });
  }
  if (room->second == 0) {
    ++divergences_.passed_over[key.first];
    return;
  }
  --room->second;
  divergences_.cases.push_back({{subject, key.first, seconds_, key.second},
                                std::move(crashes),
                                screen_->size(),
                                key.first.match == Match::firm ? nullptr : history(),
                                index});
}

void DivergenceFilter::add(std::size_t member, const UnexplainedDeath& death) {
  const std::size_t end = std::min(death.end_case, recent_.latest_count());
  if (death.first_case >= end) return;
  divergences_.deaths.push_back(
      {member, death.failure, history(), death.first_case, end, seconds_});
}

const std::shared_ptr<const History>& DivergenceFilter::history() {
  if (!divergences_.history) divergences_.history = recent_.history();
  return divergences_.history;
}

/// Larger batches fall out of the cache, and smaller ones cost more hand-overs between threads.
constexpr std::size_t max_batch_size = 2048;
/// Long enough to hide the cost of a batch, short enough for smooth progress and a prompt end.
constexpr double target_batch_seconds = 0.1;

/// What is known of the cases of one batch that have one signature, beside their tally.
struct Group {
  std::size_t tally = 0;
  bool divergent = false;
  bool crashes = false;
  std::size_t shortest = 0;  ///< Its index in the batch; kept only if they diverge.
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
    least_size_ = std::max(least_size_, std::min(context.roster[member].instances, max_batch_size));
  }
  size_ = least_size_;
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
  if (const std::atomic<bool>* interrupt = context_.settings.interrupt; !interrupt || !*interrupt) {
    for (const std::size_t member : runner_.everyone()) {
      context_.sequencer.note_deaths(member, runner_.list(member), cases);
    }
  }
  if (cases_.empty()) return std::nullopt;
  recent_.set_count(cases_.size());
  BatchResult result{.cases = {.count = cases_.size()}};
  count(watch, result);

  auto repaired = repairer_.repair(cases_, {.stop = options.stop});
  if (!repaired) return std::nullopt;
  result.repairs = repairer_.rates();
  if (!repaired->empty()) count_variants(std::move(*repaired), result);
  result.effort.seconds = runner_.take_seconds();
  adapt_size(cases_.size());
  return result;
}

void BatchVoter::count(const Watcher& watch, BatchResult& result) {
  std::unordered_map<Bytes, Group> groups;
  auto last = groups.end();
  const double now = context_.clock.seconds();
  DivergenceFilter filter(context_.triage, recent_, now);
  tally_of_.resize(cases_.size());
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    const std::size_t step = runner_.sign(index, signature_);
    if (watch) watch(index, step, signature_);
    if (last == groups.end() || last->first != signature_.bytes()) {
      last = groups.find(signature_.bytes());
    }
    if (last == groups.end()) {
      const Group first{result.tallies.size(), signature_.divergent(),
                        has_status(signature_, Status::crash), index};
      last = groups.emplace(signature_.bytes(), first).first;
      result.tallies.push_back({signature_});
    }
    Group& group = last->second;
    const bool steered = provenances_[index].steered;
    tally_of_[index] = group.tally;
    ++result.tallies[group.tally].cases;
    if (steered) ++result.tallies[group.tally].steered;
    if (const auto& observe = context_.settings.observe) observe(cases_[index], signature_);
    if (!group.divergent) continue;
    if (cases_[index].input.size() < cases_[group.shortest].input.size()) group.shortest = index;
    filter.add(index, signature_,
               group.crashes ? runner_.answers(index, step) : std::span<const AnswerView>(),
               is_from_corpus(index), steered);
  }

  for (const auto& [bytes, group] : groups) {
    const std::size_t index = group.shortest;
    if (group.divergent && wants_sample(result.tallies[group.tally].signature, cases_[index])) {
      result.samples.push_back({runner_.example(index), provenances_[index].number, now});
    }
  }
  for (const std::size_t member : runner_.everyone()) {
    for (const UnexplainedDeath& death : runner_.list(member).deaths) filter.add(member, death);
    if (const std::optional<BytesView> reason = runner_.absence(member, cases_.size())) {
      result.absences.push_back({member, Bytes(*reason)});
    }
  }
  result.divergences = filter.take();
}

void BatchVoter::count_variants(std::vector<Repaired> repaired, BatchResult& result) {
  std::vector<Case>& variants = recent_.begin_batch();
  variants.clear();
  for (const Repaired& each : repaired) variants.push_back(each.variant.subject);
  recent_.set_count(variants.size());

  const double now = context_.clock.seconds();
  DivergenceFilter filter(context_.triage, recent_, now);
  for (std::size_t index = 0; index < repaired.size(); ++index) {
    const std::size_t place = repaired[index].index;
    Example& variant = repaired[index].variant;
    const std::uint64_t steered = provenances_[place].steered ? 1 : 0;
    Tally& original = result.tallies[std::exchange(tally_of_[place], result.tallies.size())];
    --original.cases;
    original.steered -= steered;
    result.tallies.push_back({variant.signature, 1, steered});
    if (!variant.signature.divergent()) continue;
    filter.add(index, variant.signature, views_of(variant.answers), is_from_corpus(place),
               steered > 0);
    if (wants_sample(variant.signature, variant.subject)) {
      result.samples.push_back({std::move(variant), provenances_[place].number, now});
    }
  }

  Divergences more = filter.take();
  Divergences& all = result.divergences;
  for (const auto& [stratum, cases] : more.passed_over) all.passed_over[stratum] += cases;
  std::ranges::move(more.cases, std::back_inserter(all.cases));
  if (!all.history) all.history = std::move(more.history);
}

/// Triage passes over no case of the corpus, and with followers it gets each with the whole vote.
bool BatchVoter::is_from_corpus(std::size_t index) const {
  return runner_.unasked().empty() && provenances_[index].number < context_.inputs.corpus_size();
}

/// A sample can become an unconfirmed finding, so it needs the whole panel's vote.
bool BatchVoter::wants_sample(const Signature& signature, const Case& subject) const {
  return runner_.unasked().empty() && context_.sequencer.wants(signature, subject.input.size());
}

void BatchVoter::adapt_size(std::size_t cases) {
  const double fitting =
      static_cast<double>(cases) * target_batch_seconds / (batch_watch_.seconds() + 1e-9);
  const std::size_t most = std::min(max_batch_size, 2 * size_);
  size_ = static_cast<std::size_t>(
      std::clamp(fitting, static_cast<double>(least_size_), static_cast<double>(most)));
}

}  // namespace outvote
