#include "core/campaign/job.h"

#include <algorithm>
#include <numeric>

namespace outvote {

Job::Job(const JobContext& context, Schedule& schedule, Guidance& guidance,
         const std::atomic<bool>& stop)
    : context_(context),
      schedule_(schedule),
      stop_(stop),
      voter_(context, followers_of(context.roster)),
      source_(context.inputs, context.run, guidance, voter_.runner(), stop),
      has_followers_(!voter_.runner().unasked().empty()) {}

void Job::run(const std::function<void()>& before_batch) {
  const auto wanted = [this] {
    return std::clamp<std::uint64_t>(source_.fair_share(context_.settings.jobs),
                                     voter_.least_size(), voter_.size());
  };
  while (true) {
    before_batch();
    std::optional<CaseRange> range = schedule_.take(wanted());
    if (!range) return;
    while (range->count > 0) {
      if (stop_) return;
      const std::size_t done = run_batch(*range);
      range->first += done;
      range->count -= done;
    }
  }
}

std::size_t Job::run_batch(CaseRange range) {
  range.count = std::min<std::uint64_t>(range.count, voter_.size());
  if (!source_.prepare(range)) return 0;
  const Stopwatch watch;
  // Asked before the cases are run, so that what they show has no bearing on the sample.
  const std::size_t sample = has_followers_ ? context_.backlog.room_for_sample() : 0;
  provenances_.resize(source_.make(voter_.begin_batch()));
  if (provenances_.empty()) return 0;
  for (std::size_t index = 0; index < provenances_.size(); ++index) {
    provenances_[index] = {source_.index_at(range.first + index),
                           has_followers_ || source_.is_steered(index)};
  }
  std::optional<BatchResult> result =
      voter_.run(provenances_, {.coverage = source_.wants_coverage(), .stop = &stop_},
                 std::bind_front(&BatchSource::observe, &source_));
  if (!result) return 0;

  const std::size_t covered = result->cases.count;
  result->cases.first = range.first;
  result->feedback = source_.take_feedback(covered);
  if (has_followers_) result->owed = pick_for_followers(*result, sample);
  Effort& effort = result->effort;
  effort.skipped = source_.skipped(covered);
  effort.own_seconds = watch.seconds() - std::reduce(effort.seconds.begin(), effort.seconds.end());
  schedule_.advance(context_.sequencer.submit(std::move(*result)));
  return covered;
}

std::vector<OwedCase> Job::pick_for_followers(const BatchResult& result, std::size_t sample) const {
  using Reason = OwedCase::Reason;
  std::vector<bool> is_news;  // By tally.
  is_news.reserve(result.tallies.size());
  for (const Tally& tally : result.tallies) {
    is_news.push_back(tally.signature.divergent() && !context_.backlog.has_met(tally.signature));
  }
  // The ranking goes by the unsteered cases, so they get at least half of the sample.
  std::size_t steered_sample = sample / 2;
  const std::vector<NovelCase>& novel_cases = result.feedback.novel_cases;
  auto novel = novel_cases.begin();
  std::vector<OwedCase> owed;
  for (std::size_t index = 0; index < result.cases.count; ++index) {
    const std::uint64_t number = provenances_[index].number;
    const std::size_t tally = voter_.tally_of(index);
    Reason reason = Reason::none;
    if (novel != novel_cases.end() && novel->position == result.cases.first + index) {
      reason = Reason::behaviour;
      ++novel;
    }
    if (is_news[tally]) reason = Reason::divergence;
    is_news[tally] = false;
    if (number < context_.inputs.corpus_size()) reason = Reason::corpus;

    const bool steered = source_.is_steered(index);
    const bool sampled = reason != Reason::corpus && (steered ? steered_sample : sample) > 0;
    if (sampled) steered_sample = std::min(steered_sample - (steered ? 1 : 0), --sample);
    if (!sampled && reason == Reason::none) continue;
    owed.push_back(
        {number, reason, result.tallies[tally].signature, voter_.subject(index), sampled, steered});
  }
  return owed;
}

}  // namespace outvote
