#include "core/campaign/job.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <utility>

#include "core/campaign/batch_voter.h"
#include "core/guidance/guidance.h"
#include "core/guidance/novelty_filter.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

/// Makes one job's batches, and gathers the feedback on them. Used by one thread; all that it is
/// given must outlive it.
class BatchSource {
 public:
  BatchSource(const Inputs& inputs, const RunInfo& run, Guidance& guidance, PanelRunner& runner,
              const std::atomic<bool>& stop);

  /// The most cases that one of so many jobs should take at once, to leave work for the others.
  std::uint64_t fair_share(std::size_t jobs) const;

  bool wants_coverage() const { return scheduler_ != nullptr; }

  /// Waits for the parents of the cases of `range`. Returns false if it was stopped.
  bool prepare(CaseRange range);

  /// Makes the first of those cases, at least one unless stopped, at the front of `room`, whose
  /// buffers it reuses. Returns how many. They must stay there until the feedback is taken.
  std::size_t make(std::vector<Case>& room);

  /// For each of the cases that the runner covered, in order, with the step that decided it.
  void observe(std::size_t index, std::size_t step, const Signature& signature);

  /// Whether the batch's case at `index` is steered. That is drawn before the case is, so the
  /// others are a fair sample of what an unguided run would have made.
  bool is_steered(std::size_t index) const { return drafts_[index].steered; }

  /// On the first `count` cases.
  Feedback take_feedback(std::size_t count);
  /// How many cases were passed over on the way to those, since they held a known trigger.
  std::uint64_t skipped(std::size_t count) const;

  /// The number, in the whole campaign, of this shard's case at `position`.
  std::uint64_t index_at(std::uint64_t position) const {
    return position * run_.shard.count + run_.shard.index;
  }

 private:
  void draft(std::size_t index, Case& out);
  /// These work on the cases in `pending_`.
  bool generate();
  bool generate(std::uint16_t generator);
  void redraw_known();

  const Inputs& inputs_;
  const RunInfo& run_;
  ParentScheduler* scheduler_;
  const RuleCoverage& rule_coverage_;
  const KnownTriggers& known_;
  const std::atomic<bool>& stop_;
  std::optional<NoveltyFilter> novelty_;

  CaseRange range_;
  std::span<Case> cases_;
  std::shared_ptr<const Parents> parents_;  ///< Keeps those of the drafts alive.
  std::size_t generated_size_ = 0;          ///< The mean in the last batch that had any.
  Feedback feedback_;
  // These never shrink, so that their buffers are used again.
  std::vector<Draft> drafts_;
  std::vector<std::uint8_t> redraws_;
  std::vector<std::size_t> pending_;  ///< The cases that were drafted last.
  std::vector<Case> gathered_;
  std::vector<std::size_t> gathered_from_;  ///< Where in `cases_` each of `gathered_` belongs.
};

constexpr std::size_t max_batch_bytes = std::size_t{2} << 20;
/// Up to these sizes a buffer is used again, however little of it the last case needed.
constexpr std::size_t kept_for_input = 256;
constexpr std::size_t kept_for_choices = 8192;
/// A trigger may be in nearly every case. Then the last that was drawn is run, whatever it holds.
constexpr int most_redraws = 8;
/// An unsteered case does not avoid known triggers, and a crash or a hang is slow. So if one of
/// those is known, only one case in so many is left unsteered.
constexpr std::uint64_t unsteered_odds_beside_failures = 16;

/// Frees a buffer that is far larger than its content. Otherwise every slot would come to hold as
/// much as the largest case that it ever had.
void release_if_wasted(Bytes& buffer, std::size_t always_kept) {
  if (buffer.capacity() > std::max(always_kept, 4 * buffer.size())) Bytes().swap(buffer);
}

BatchSource::BatchSource(const Inputs& inputs, const RunInfo& run, Guidance& guidance,
                         PanelRunner& runner, const std::atomic<bool>& stop)
    : inputs_(inputs),
      run_(run),
      scheduler_(guidance.scheduler()),
      rule_coverage_(guidance.rule_coverage()),
      known_(guidance.known()),
      stop_(stop) {
  if (scheduler_ != nullptr) novelty_.emplace(scheduler_->seen(), runner);
}

std::uint64_t BatchSource::fair_share(std::size_t jobs) const {
  if (scheduler_ == nullptr) return UINT64_MAX;
  return std::max<std::uint64_t>(1, scheduler_->round_length() / jobs);
}

bool BatchSource::prepare(CaseRange range) {
  range_ = range;
  if (scheduler_ == nullptr) return true;
  std::optional<Round> round = scheduler_->round_of(range.first, stop_);
  if (!round) return false;
  range_.count = std::min(range.count, round->end - range.first);
  parents_ = std::move(round->parents);
  return true;
}

std::size_t BatchSource::make(std::vector<Case>& room) {
  feedback_ = {};
  if (room.size() < range_.count) room.resize(range_.count);
  if (drafts_.size() < range_.count) drafts_.resize(range_.count);
  redraws_.assign(range_.count, 0);
  pending_.clear();
  for (std::size_t bytes = 0; pending_.size() < range_.count && bytes < max_batch_bytes;) {
    Case& subject = room[pending_.size()];
    draft(pending_.size(), subject);
    pending_.push_back(pending_.size());
    bytes += subject.generator ? generated_size_ + subject.choices.size() : subject.input.size();
  }
  cases_ = std::span(room).first(pending_.size());
  while (!pending_.empty()) {
    if (!generate()) return 0;
    redraw_known();
  }
  return cases_.size();
}

void BatchSource::draft(std::size_t index, Case& out) {
  release_if_wasted(out.input, kept_for_input);
  release_if_wasted(out.choices, kept_for_choices);
  const Steer steer{.parents = parents_.get(),
                    .filtered = !known_.empty(),
                    .unsteered_odds = known_.has_failure() ? unsteered_odds_beside_failures
                                                           : inputs_.unsteered_odds(),
                    .redraws = redraws_[index]};
  drafts_[index] = inputs_.draft(run_.seed, index_at(range_.first + index), steer, out);
}

void BatchSource::redraw_known() {
  if (known_.empty()) return pending_.clear();
  std::erase_if(pending_, [this](std::size_t index) {
    return !is_steered(index) || redraws_[index] == most_redraws ||
           !known_.should_skip(cases_[index], drafts_[index].random);
  });
  for (const std::size_t index : pending_) {
    ++redraws_[index];
    draft(index, cases_[index]);
  }
}

bool BatchSource::generate() {
  for (std::size_t generator = 0; generator < inputs_.generators().size(); ++generator) {
    if (!generate(static_cast<std::uint16_t>(generator))) return false;
  }
  return true;
}

/// An attached generator is a process, so it gets all its cases of the batch at once.
bool BatchSource::generate(std::uint16_t generator) {
  gathered_from_.clear();
  for (const std::size_t index : pending_) {
    if (cases_[index].generator == generator && !drafts_[index].made)
      gathered_from_.push_back(index);
  }
  if (gathered_from_.empty()) return true;
  if (gathered_.size() < gathered_from_.size()) gathered_.resize(gathered_from_.size());
  for (std::size_t i = 0; i < gathered_from_.size(); ++i)
    std::swap(gathered_[i], cases_[gathered_from_[i]]);
  const std::span batch = std::span(gathered_).first(gathered_from_.size());
  if (!inputs_.generators()[generator]->generate(batch, &stop_)) return false;

  std::size_t bytes = 0;
  for (std::size_t i = 0; i < gathered_from_.size(); ++i) {
    bytes += gathered_[i].input.size();
    inputs_.finish(drafts_[gathered_from_[i]], gathered_[i]);
    std::swap(gathered_[i], cases_[gathered_from_[i]]);
  }
  generated_size_ = bytes / gathered_from_.size();
  return true;
}

void BatchSource::observe(std::size_t index, std::size_t step, const Signature& signature) {
  if (!novelty_) return;
  if (index == 0) novelty_->begin(range_.first);
  novelty_->observe(index, cases_[index], drafts_[index].parent, step, signature, feedback_);
}

Feedback BatchSource::take_feedback(std::size_t count) {
  rule_coverage_.count(cases_.first(count), index_at(range_.first), run_.shard.count, feedback_);
  for (NovelCase& novel : feedback_.novel_cases) novel.spans = inputs_.spans_of(novel.subject);
  return std::exchange(feedback_, {});
}

std::uint64_t BatchSource::skipped(std::size_t count) const {
  const std::span redraws = std::span(redraws_).first(count);
  return std::accumulate(redraws.begin(), redraws.end(), std::uint64_t{0});
}

/// What `run_job` keeps from one batch to the next.
class Job {
 public:
  Job(const JobContext& context, Schedule& schedule, Guidance& guidance,
      const std::atomic<bool>& stop);

  void run(const std::function<void()>& before_batch);

 private:
  /// Runs the first cases of `range`, and returns how many.
  std::size_t run_batch(CaseRange range);
  /// The cases of the last batch that the followers get too. `sample` is how many may be picked
  /// for no reason of their own.
  std::vector<OwedCase> pick_for_followers(const BatchResult& result, std::size_t sample) const;

  const JobContext& context_;
  Schedule& schedule_;
  const std::atomic<bool>& stop_;
  BatchVoter voter_;
  BatchSource source_;
  const bool has_followers_;
  std::vector<Provenance> provenances_;
};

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
  result->feedback.has_hang = std::ranges::any_of(result->tallies, [](const Tally& tally) {
    return has_status(tally.signature, Status::timeout);
  });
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

}  // namespace

std::optional<CaseRange> Schedule::take(std::uint64_t count) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return over() || next_ < done_ + limits_.most_ahead; });
  if (over()) return std::nullopt;
  if (limits_.end) count = std::min(count, *limits_.end - next_);
  next_ += count;
  return CaseRange{next_ - count, count};
}

void Schedule::advance(std::uint64_t position) {
  const std::scoped_lock lock(mutex_);
  done_ = std::max(done_, position);
  changed_.notify_all();
}

void Schedule::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void run_job(const JobContext& context, Schedule& schedule, Guidance& guidance,
             const std::atomic<bool>& stop, const std::function<void()>& before_batch) {
  Job(context, schedule, guidance, stop).run(before_batch);
}

void run_follower_job(const JobContext& context, const std::atomic<bool>& stop) {
  const MemberList followers = followers_of(context.roster);
  BatchVoter voter(context, {});
  std::vector<Provenance> provenances;
  while (true) {
    std::vector<OwedCase> owed = context.backlog.take(voter.size(), stop);
    if (owed.empty()) return;
    std::vector<Case>& room = voter.begin_batch();
    room.clear();
    provenances.clear();
    for (const OwedCase& each : owed) {
      room.push_back(each.subject);
      provenances.push_back({each.number, !each.counts_for_ranking()});
    }
    std::optional<BatchResult> result = voter.run(provenances, {.stop = &stop}, {});
    const auto rest = owed.begin() + static_cast<std::ptrdiff_t>(result ? result->cases.count : 0);
    context.backlog.give_back({std::move_iterator(rest), std::move_iterator(owed.end())});
    owed.erase(rest, owed.end());
    if (!result) return;

    // The others have had their time and their repairs counted for these cases.
    for (std::size_t member = 0; member < context.roster.size(); ++member) {
      if (!contains(followers, member)) result->effort.seconds[member] = 0;
    }
    std::erase_if(result->repairs,
                  [&](const RepairRate& rate) { return !contains(followers, rate.member); });
    context.sequencer.submit_in_place_of(owed, std::move(*result));
  }
}

}  // namespace outvote
