#include "core/campaign/lane.h"

#include <algorithm>
#include <numeric>

namespace outvote {

Lane::Lane(const JobContext& context, Schedule& schedule, Steering& steering,
           const std::atomic<bool>& stop)
    : context_(context),
      schedule_(schedule),
      stop_(stop),
      voter_(context, followers_of(context.roster)),
      feeder_(context.inputs, context.run, steering, voter_.poll(), stop),
      has_followers_(!voter_.poll().unasked().empty()) {}

void Lane::run(const std::function<void()>& before_batch) {
  const auto wanted = [this] {
    return std::clamp<std::uint64_t>(feeder_.fair_share(context_.settings.jobs),
                                     voter_.least_size(), voter_.size());
  };
  while (true) {
    before_batch();
    std::optional<Ticket> ticket = schedule_.take(wanted());
    if (!ticket) return;
    while (ticket->count > 0) {
      if (stop_) return;
      const std::size_t done = run_batch(*ticket);
      ticket->first += done;
      ticket->count -= done;
    }
  }
}

std::size_t Lane::run_batch(Ticket ticket) {
  ticket.count = std::min<std::uint64_t>(ticket.count, voter_.size());
  if (!feeder_.prepare(ticket)) return 0;
  const Stopwatch watch;
  // Asked before the cases are run, so that what they show has no bearing on the sample.
  const std::size_t sample = has_followers_ ? context_.backlog.room_for_sample() : 0;
  provenances_.resize(feeder_.make(voter_.begin_batch()));
  if (provenances_.empty()) return 0;
  for (std::size_t index = 0; index < provenances_.size(); ++index) {
    provenances_[index] = {feeder_.index_at(ticket.first + index),
                           has_followers_ || feeder_.is_steered(index)};
  }
  std::optional<BatchResult> result =
      voter_.run(provenances_, {.coverage = feeder_.wants_coverage(), .stop = &stop_},
                 std::bind_front(&Feeder::observe, &feeder_));
  if (!result) return 0;

  const std::size_t covered = result->cases.count;
  result->cases.first = ticket.first;
  result->feedback = feeder_.take_feedback(covered);
  if (has_followers_) result->owed = pick_for_followers(*result, sample);
  Effort& effort = result->effort;
  effort.skipped = feeder_.skipped(covered);
  effort.own_seconds = watch.seconds() - std::reduce(effort.seconds.begin(), effort.seconds.end());
  schedule_.advance(context_.ledger.submit(std::move(*result)));
  return covered;
}

std::vector<OwedCase> Lane::pick_for_followers(const BatchResult& result,
                                               std::size_t sample) const {
  using Reason = OwedCase::Reason;
  std::vector<bool> is_news;  // By tally.
  is_news.reserve(result.tallies.size());
  for (const Tally& tally : result.tallies) {
    is_news.push_back(tally.signature.divergent() && !context_.backlog.has_met(tally.signature));
  }
  // The ranking goes by the unsteered cases, so they get at least half of the sample.
  std::size_t steered_sample = sample / 2;
  const std::vector<Sighting>& sightings = result.feedback.sightings;
  auto sighting = sightings.begin();
  std::vector<OwedCase> owed;
  for (std::size_t index = 0; index < result.cases.count; ++index) {
    const std::uint64_t number = provenances_[index].number;
    const std::size_t tally = voter_.tally_of(index);
    Reason reason = Reason::none;
    if (sighting != sightings.end() && sighting->position == result.cases.first + index) {
      reason = Reason::behaviour;
      ++sighting;
    }
    if (is_news[tally]) reason = Reason::divergence;
    is_news[tally] = false;
    if (number < context_.inputs.corpus_size()) reason = Reason::corpus;

    const bool steered = feeder_.is_steered(index);
    const bool sampled = reason != Reason::corpus && (steered ? steered_sample : sample) > 0;
    if (sampled) steered_sample = std::min(steered_sample - (steered ? 1 : 0), --sample);
    if (!sampled && reason == Reason::none) continue;
    owed.push_back(
        {number, reason, result.tallies[tally].signature, voter_.subject(index), sampled, steered});
  }
  return owed;
}

}  // namespace outvote
