#include "core/campaign/batch_source.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace outvote {
namespace {

constexpr std::size_t max_batch_bytes = std::size_t{2} << 20;
/// Up to these sizes a buffer is used again, however little of it the last case needed.
constexpr std::size_t kept_for_input = 256;
constexpr std::size_t kept_for_choices = 8192;
/// A trigger may be in nearly every case. Then the last that was drawn is run, whatever it holds.
constexpr int most_redraws = 8;
/// Unsteered cases still meet a known crash or hang, so then only one case in so many is.
constexpr std::uint64_t unsteered_odds_beside_failures = 16;

/// Otherwise every slot would come to hold as much as the largest case that it ever had.
void release_if_wasted(Bytes& buffer, std::size_t always_kept) {
  if (buffer.capacity() > std::max(always_kept, 4 * buffer.size())) Bytes().swap(buffer);
}

}  // namespace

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
  open_.clear();
  for (std::size_t bytes = 0; open_.size() < range_.count && bytes < max_batch_bytes;) {
    Case& subject = room[open_.size()];
    draft(open_.size(), subject);
    open_.push_back(open_.size());
    bytes += subject.generator ? generated_size_ + subject.choices.size() : subject.input.size();
  }
  cases_ = std::span(room).first(open_.size());
  while (!open_.empty()) {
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
  if (known_.empty()) return open_.clear();
  std::erase_if(open_, [this](std::size_t index) {
    return !is_steered(index) || redraws_[index] == most_redraws ||
           !known_.should_skip(cases_[index], drafts_[index].random);
  });
  for (const std::size_t index : open_) {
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
  homes_.clear();
  for (const std::size_t index : open_) {
    if (cases_[index].generator == generator && !drafts_[index].made) homes_.push_back(index);
  }
  if (homes_.empty()) return true;
  if (gathered_.size() < homes_.size()) gathered_.resize(homes_.size());
  for (std::size_t i = 0; i < homes_.size(); ++i) std::swap(gathered_[i], cases_[homes_[i]]);
  const std::span batch = std::span(gathered_).first(homes_.size());
  if (!inputs_.generators()[generator]->generate(batch, &stop_)) return false;

  std::size_t bytes = 0;
  for (std::size_t i = 0; i < homes_.size(); ++i) {
    bytes += gathered_[i].input.size();
    inputs_.finish(drafts_[homes_[i]], gathered_[i]);
    std::swap(gathered_[i], cases_[homes_[i]]);
  }
  generated_size_ = bytes / homes_.size();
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

}  // namespace outvote
