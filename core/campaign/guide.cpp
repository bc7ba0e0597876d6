#include "core/campaign/guide.h"

#include <algorithm>
#include <utility>

#include "core/store/guidance.h"

namespace outvote {
namespace {

constexpr std::uint64_t shortest_round = 16;
/// A round is about this part of the run so far, so that a slow panel is guided early.
constexpr std::uint64_t growth_divisor = 8;
/// A restart takes as long as hundreds of cases, so a crash tires its parent as they would.
constexpr std::uint64_t cost_of_failure = 256;
/// A parent that fails itself starts as if so many of its mutants had. Each crash has many votes
/// around it, and as fresh parents these would take over the run before any had tired.
constexpr std::uint64_t failures_in_advance = 256;
constexpr auto stop_check = std::chrono::milliseconds(25);

void tire(ParentRecord& record, std::uint64_t repeats) {
  record.mutants += repeats;
  record.repeats += repeats;
}

}  // namespace

Trait behaviour_of(std::uint64_t pattern, std::span<const Trait> messages, const Seen& seen) {
  std::uint64_t sum = 0;
  for (const Trait message : messages) sum += seen.is_past_quota(message) ? 0 : message;
  return behaviour_trait(pattern, sum);
}

Guide::Guide(const Inputs& inputs, Store& store, RunId run)
    : inputs_(inputs), store_(store), run_(run) {
  remove_guidance_before(store, run);
  restore();
  const std::uint64_t position = load_run(store, run).cases;
  std::uint64_t begin = 0;
  while (end_of_round(begin) <= position) begin = end_of_round(begin);
  current_ = {begin, end_of_round(begin), pool_.parents(0)};
  next_ = {current_.end, end_of_round(current_.end), pool_.parents(1)};
}

std::uint64_t Guide::end_of_round(std::uint64_t begin) const {
  return begin + std::min<std::uint64_t>(inputs_.round_size(),
                                         std::max(shortest_round, begin / growth_divisor));
}

void Guide::restore() {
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

std::optional<Round> Guide::round_of(std::uint64_t position, const std::atomic<bool>& stop) {
  std::unique_lock lock(mutex_);
  while (position >= next_.end) {
    if (stop) return std::nullopt;
    advanced_.wait_for(lock, stop_check);
  }
  return position < current_.end ? current_ : next_;
}

std::uint64_t Guide::round_length() {
  const std::scoped_lock lock(mutex_);
  return current_.end - current_.begin;
}

void Guide::book(const Feedback& feedback, std::uint64_t end) {
  changed_ = true;
  for (const Sighting& sighting : feedback.sightings) book(sighting);
  for (const Duds& duds : feedback.duds) count_mutants(duds.parent, duds.count, false, duds.yield);
  if (end < current_.end) return;

  pool_.end_round();
  Round following{next_.end, end_of_round(next_.end), pool_.parents(1)};
  const std::scoped_lock lock(mutex_);
  current_ = std::exchange(next_, std::move(following));
  advanced_.notify_all();
}

void Guide::book(const Sighting& sighting) {
  bool covers = false;
  for (const Trait trait : sighting.coverage) covers |= add_trait(trait);
  bool is_new = covers;
  for (const Trait trait : sighting.messages) is_new |= add_trait(trait);
  const std::size_t size = sighting.subject.input.size();
  if (sighting.outline) is_new |= add_shortest(outline_trait, *sighting.outline, size);
  std::uint64_t pattern = sighting.patterns.front();
  if (sighting.yield == Yield::agreement && !sighting.messages.empty()) {
    is_new |= add_trait(behaviour_of(pattern, sighting.messages, seen_));
  }
  for (const std::uint64_t each : sighting.patterns) {
    if (!add_shortest(pattern_trait, each, size)) continue;
    is_new = true;
    pattern = each;
  }

  if (sighting.parent) count_mutants(*sighting.parent, 1, is_new, sighting.yield);
  if (!is_new || !inputs_.can_vary(sighting.subject) || !pool_.has_room_for(sighting.subject))
    return;
  ParentRecord record{.position = sighting.position,
                      .pattern = pattern,
                      .covers = covers,
                      .diverges = sighting.yield != Yield::agreement};
  if (sighting.yield == Yield::failure) tire(record, failures_in_advance * cost_of_failure);
  pool_.add({record, std::make_shared<const Parent>(
                         Parent{record.position, sighting.subject, sighting.spans})});
}

void Guide::count_mutants(std::uint64_t parent, std::uint64_t count, bool are_new, Yield yield) {
  ParentRecord* record = pool_.find(parent);
  if (record == nullptr) return;
  if (yield == Yield::failure) return tire(*record, count * cost_of_failure);
  record->mutants += count;
  if (are_new) record->finds += count;
  if (yield != Yield::agreement && !are_new) record->repeats += count;
}

bool Guide::add_shortest(Trait (*trait)(std::uint64_t, std::size_t), std::uint64_t hash,
                         std::size_t size) {
  if (!add_trait(trait(hash, size))) return false;
  for (size = 2 * size + 1; size < 2 * Pool::largest_parent; size *= 2) {
    add_trait(trait(hash, size));
  }
  return true;
}

bool Guide::add_trait(Trait trait) {
  if (!seen_.add(trait)) return false;
  unsaved_traits_.push_back(trait);
  return true;
}

void Guide::save() {
  if (!std::exchange(changed_, false)) return;
  add_traits(store_, run_, unsaved_traits_);
  unsaved_traits_.clear();
  save_pool(store_, run_, pool_, saved_parents_);
}

}  // namespace outvote
