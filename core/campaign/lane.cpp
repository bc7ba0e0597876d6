#include "core/campaign/lane.h"

#include <algorithm>
#include <unordered_map>

#include "core/campaign/divergence_filter.h"
#include "core/findings/dissent.h"

namespace outvote {
namespace {

/// Larger batches fall out of the cache, and smaller ones cost more hand-overs between threads.
constexpr std::size_t max_batch_size = 2048;
/// Long enough to hide the cost of a batch, short enough for smooth progress and a prompt end.
constexpr double target_batch_seconds = 0.1;

/// The cases of one batch that have one signature.
struct Group {
  std::uint64_t cases = 0;
  std::uint64_t steered = 0;
  bool divergent = false;
  bool crashes = false;
  std::size_t shortest = 0;  ///< Its index in the batch; kept only if they diverge.
};

}  // namespace

Lane::Lane(const LaneContext& context)
    : context_(context),
      poll_(context.roster, context.judge),
      feeder_(context.inputs, context.run, context.steering, poll_, context.stop),
      repairer_(context.settings.repairs, poll_) {
  for (const Seat& seat : context.roster) {
    least_batch_size_ = std::max(least_batch_size_, std::min(seat.instances, max_batch_size));
  }
  batch_size_ = least_batch_size_;
}

void Lane::run(const std::function<void()>& before_batch) {
  const auto wanted = [this] {
    return std::clamp<std::uint64_t>(feeder_.fair_share(context_.settings.jobs), least_batch_size_,
                                     batch_size_);
  };
  while (true) {
    before_batch();
    std::optional<Ticket> ticket = context_.schedule.take(wanted());
    if (!ticket) return;
    while (ticket->count > 0) {
      if (context_.stop) return;
      const std::size_t done = run_batch(*ticket);
      ticket->first += done;
      ticket->count -= done;
    }
  }
}

std::size_t Lane::run_batch(Ticket ticket) {
  const Stopwatch watch;
  ticket.count = std::min<std::uint64_t>(ticket.count, batch_size_);
  const std::span<const Case> cases = feeder_.make(ticket, recent_.begin_batch());
  if (cases.empty()) return 0;
  const std::size_t covered =
      poll_.ask(cases, {.coverage = feeder_.wants_coverage(), .stop = &context_.stop});
  // A scheduler that interrupts a run signals the implementations too.
  if (const std::atomic<bool>* interrupt = context_.settings.interrupt; !interrupt || !*interrupt) {
    for (const std::size_t member : poll_.everyone()) {
      context_.ledger.note_deaths(member, poll_.list(member), cases);
    }
  }
  if (covered == 0) return 0;
  recent_.set_count(covered);
  BatchResult result = judge_batch({ticket.first, covered});

  auto repaired = repairer_.repair(cases.first(covered), {.stop = &context_.stop});
  if (!repaired) return 0;
  result.feedback.repairs = repairer_.rates();
  if (!repaired->empty()) judge_variants(std::move(*repaired), result);
  context_.schedule.advance(context_.ledger.submit(std::move(result)));
  adapt_batch_size(covered, watch.seconds());
  return covered;
}

BatchResult Lane::judge_batch(Ticket done) {
  std::unordered_map<Bytes, Group> groups;
  auto last = groups.end();
  const double now = context_.clock.seconds();
  DivergenceFilter filter(context_.triage, recent_, now);
  const auto size = [&](std::size_t index) { return recent_.latest()[index].input.size(); };
  for (std::size_t index = 0; index < done.count; ++index) {
    const std::size_t step = poll_.sign(index, signature_);
    feeder_.observe(index, step, signature_);
    if (last == groups.end() || last->first != signature_.bytes()) {
      last = groups.try_emplace(signature_.bytes()).first;
    }
    Group& group = last->second;
    if (group.cases == 0) {
      group = {0, 0, signature_.divergent(), has_status(signature_, Status::crash), index};
    }
    ++group.cases;
    if (feeder_.is_steered(index)) ++group.steered;
    if (const auto& observe = context_.settings.observe) {
      observe(recent_.latest()[index], signature_);
    }
    if (!group.divergent) continue;
    if (size(index) < size(group.shortest)) group.shortest = index;
    filter.add(index, signature_,
               group.crashes ? poll_.answers(index, step) : std::span<const AnswerView>(),
               is_from_corpus(done.first + index), feeder_.is_steered(index));
  }

  BatchResult result{.cases = done, .feedback = feeder_.take_feedback()};
  for (const auto& [bytes, group] : groups) {
    const Tally& tally =
        result.tallies.emplace_back(Tally{Signature(bytes), group.cases, group.steered});
    const std::size_t index = group.shortest;
    if (group.divergent && context_.ledger.wants(tally.signature, size(index))) {
      result.samples.push_back({poll_.example(index), feeder_.index_at(done.first + index), now});
    }
  }
  for (const std::size_t member : poll_.everyone()) {
    for (const UnexplainedDeath& death : poll_.list(member).deaths) filter.add(member, death);
    if (const std::optional<BytesView> reason = poll_.absence(member, done.count)) {
      result.absences.push_back({member, Bytes(*reason)});
    }
  }
  result.divergences = filter.take();
  return result;
}

void Lane::judge_variants(std::vector<Repaired> repaired, BatchResult& result) {
  std::vector<Case>& variants = recent_.begin_batch();
  variants.clear();
  for (const Repaired& each : repaired) variants.push_back(each.variant.subject);
  recent_.set_count(variants.size());

  const double now = context_.clock.seconds();
  DivergenceFilter filter(context_.triage, recent_, now);
  for (std::size_t index = 0; index < repaired.size(); ++index) {
    auto& [place, original, variant] = repaired[index];
    const std::uint64_t steered = feeder_.is_steered(place) ? 1 : 0;
    Tally& tally = *std::ranges::find(result.tallies, original, &Tally::signature);
    --tally.cases;
    tally.steered -= steered;
    result.tallies.push_back({variant.signature, 1, steered});
    if (!variant.signature.divergent()) continue;
    filter.add(index, variant.signature, views_of(variant.answers),
               is_from_corpus(result.cases.first + place), steered > 0);
    if (context_.ledger.wants(variant.signature, variant.subject.input.size())) {
      result.samples.push_back(
          {std::move(variant), feeder_.index_at(result.cases.first + place), now});
    }
  }
  std::erase_if(result.tallies, [](const Tally& tally) { return tally.cases == 0; });

  Divergences more = filter.take();
  Divergences& all = result.divergences;
  for (const auto& [stratum, cases] : more.passed_over) all.passed_over[stratum] += cases;
  std::ranges::move(more.leads, std::back_inserter(all.leads));
  if (!all.history) all.history = std::move(more.history);
}

bool Lane::is_from_corpus(std::uint64_t position) const {
  return feeder_.index_at(position) < context_.inputs.corpus_size();
}

void Lane::adapt_batch_size(std::size_t cases, double seconds) {
  const double fitting = static_cast<double>(cases) * target_batch_seconds / (seconds + 1e-9);
  const std::size_t most = std::min(max_batch_size, 2 * batch_size_);
  batch_size_ = static_cast<std::size_t>(
      std::clamp(fitting, static_cast<double>(least_batch_size_), static_cast<double>(most)));
}

}  // namespace outvote
