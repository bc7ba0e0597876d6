#include "core/guidance/parent_scheduler.h"

#include <algorithm>
#include <utility>

#include "core/store/guidance.h"

namespace outvote {
namespace {

constexpr std::uint64_t shortest_round = 16;
/// A round is about this part of the run so far, so that a slow panel is guided early.
constexpr std::uint64_t growth_divisor = 8;
/// With fewer, a hang costs little enough for the cases to stay the same whatever the jobs.
constexpr std::size_t many_jobs = 8;
/// A restart takes as long as hundreds of cases, so a mutant that crashes counts as so many
/// repeats.
constexpr std::uint64_t cost_of_failure = 256;
/// A parent that fails itself starts as if so many of its mutants had. Each crash has many votes
/// around it, and as fresh parents these would take over the run before any had lost weight.
constexpr std::uint64_t failures_in_advance = 256;
constexpr auto stop_check = std::chrono::milliseconds(25);

void count_repeats(ParentRecord& record, std::uint64_t repeats) {
  record.mutants += repeats;
  record.repeats += repeats;
}

}  // namespace

ParentScheduler::ParentScheduler(const Inputs& inputs, std::size_t jobs, Store& store, RunId run)
    : inputs_(inputs), jobs_(jobs), store_(store), run_(run) {
  remove_guidance_before(store, run);
  restore();
  const std::uint64_t position = load_run(store, run).cases;
  std::uint64_t begin = 0;
  while (end_of_round(begin) <= position) begin = end_of_round(begin);
  current_ = {begin, end_of_round(begin), pool_.parents(0)};
  next_ = {current_.end, end_of_round(current_.end), pool_.parents(1)};
}

std::uint64_t ParentScheduler::end_of_round(std::uint64_t begin) const {
  if (outlasts_hangs_) return begin + std::min<std::uint64_t>(jobs_ * inputs_.round_size(), begin);
  return begin + std::min<std::uint64_t>(inputs_.round_size(),
                                         std::max(shortest_round, begin / growth_divisor));
}

void ParentScheduler::restore() {
  for (const Trait trait : load_traits(store_, run_)) seen_.add(trait);
  for (const auto& [record, subject] : load_pool(store_, run_)) {
    if (subject.generator >= inputs_.generators().size()) {
      store_.read().fail_as_damaged("a parent has no generator");
    }
    saved_parents_.push_back(record.position);
    pool_.add({record, std::make_shared<const Parent>(
                           Parent{record.position, subject, inputs_.spans_of(subject)})});
  }
}

std::optional<Round> ParentScheduler::round_of(std::uint64_t position,
                                               const std::atomic<bool>& stop) {
  std::unique_lock lock(mutex_);
  while (position >= next_.end) {
    if (stop) return std::nullopt;
    advanced_.wait_for(lock, stop_check);
  }
  return position < current_.end ? current_ : next_;
}

std::uint64_t ParentScheduler::round_length() {
  const std::scoped_lock lock(mutex_);
  return current_.end - current_.begin;
}

void ParentScheduler::learn(const Feedback& feedback, std::uint64_t end) {
  changed_ = true;
  outlasts_hangs_ |= feedback.has_hang && jobs_ >= many_jobs;
  for (const NovelCase& novel : feedback.novel_cases) learn(novel);
  for (const PlainMutants& plain_mutants : feedback.plain_mutants)
    count_mutants(plain_mutants.parent, plain_mutants.count, false, plain_mutants.outcome);
  if (end < current_.end) return;

  pool_.end_round();
  Round following{next_.end, end_of_round(next_.end), pool_.parents(1)};
  const std::scoped_lock lock(mutex_);
  current_ = std::exchange(next_, std::move(following));
  advanced_.notify_all();
}

void ParentScheduler::learn(const NovelCase& novel) {
  bool covers = false;
  for (const Trait trait : novel.coverage) covers |= add_trait(trait);
  bool is_new = covers;
  for (const Trait trait : novel.messages) is_new |= add_trait(trait);
  const std::size_t size = novel.subject.input.size();
  if (novel.outline) is_new |= add_shortest(outline_trait, *novel.outline, size);
  std::uint64_t signature = novel.signatures.front();
  if (novel.outcome == VoteOutcome::agreement && !novel.messages.empty()) {
    is_new |= add_trait(behaviour_of(signature, novel.messages, seen_));
  }
  for (const std::uint64_t each : novel.signatures) {
    if (!add_shortest(signature_trait, each, size)) continue;
    is_new = true;
    signature = each;
  }

  if (novel.parent) count_mutants(*novel.parent, 1, is_new, novel.outcome);
  if (!is_new || !inputs_.can_vary(novel.subject) || !pool_.has_room_for(novel.subject)) return;
  ParentRecord record{.position = novel.position,
                      .signature = signature,
                      .covers = covers,
                      .diverges = novel.outcome != VoteOutcome::agreement};
  if (novel.outcome == VoteOutcome::failure)
    count_repeats(record, failures_in_advance * cost_of_failure);
  pool_.add({record,
             std::make_shared<const Parent>(Parent{record.position, novel.subject, novel.spans})});
}

void ParentScheduler::count_mutants(std::uint64_t parent, std::uint64_t count, bool are_new,
                                    VoteOutcome outcome) {
  ParentRecord* record = pool_.find(parent);
  if (record == nullptr) return;
  if (outcome == VoteOutcome::failure) return count_repeats(*record, count * cost_of_failure);
  record->mutants += count;
  if (are_new) record->finds += count;
  if (outcome != VoteOutcome::agreement && !are_new) record->repeats += count;
}

bool ParentScheduler::add_shortest(Trait (*trait)(std::uint64_t, std::size_t), std::uint64_t hash,
                                   std::size_t size) {
  if (!add_trait(trait(hash, size))) return false;
  for (size = 2 * size + 1; size < 2 * ParentPool::largest_parent; size *= 2) {
    add_trait(trait(hash, size));
  }
  return true;
}

bool ParentScheduler::add_trait(Trait trait) {
  if (!seen_.add(trait)) return false;
  unsaved_traits_.push_back(trait);
  return true;
}

void ParentScheduler::save() {
  if (!std::exchange(changed_, false)) return;
  add_traits(store_, run_, unsaved_traits_);
  unsaved_traits_.clear();
  std::vector<ParentToStore> parents;
  parents.reserve(pool_.entries().size());
  for (const auto& [record, parent] : pool_.entries()) parents.push_back({record, parent->subject});
  save_pool(store_, run_, parents, saved_parents_);
}

}  // namespace outvote
