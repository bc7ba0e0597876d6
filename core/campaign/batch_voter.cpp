#include "core/campaign/batch_voter.h"

#include <algorithm>
#include <unordered_map>

#include "core/campaign/divergence_filter.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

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
