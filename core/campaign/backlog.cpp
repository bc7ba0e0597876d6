#include "core/campaign/backlog.h"

#include <algorithm>
#include <utility>

#include "core/store/queues.h"

namespace outvote {
namespace {

/// So that a run which is soon over still leaves the followers a sample to be ranked on.
constexpr std::size_t least_sample = 256;
/// Past this, cases that only showed new behaviour are passed over, and the sample is not refilled
/// beyond a single batch's worth.
constexpr std::size_t most_bytes = std::size_t{32} << 20;
constexpr std::size_t most_signatures = std::size_t{1} << 16;
constexpr auto stop_check_interval = std::chrono::milliseconds(25);

std::size_t bytes_of(const OwedCase& owed) {
  const Case& subject = owed.subject;
  return sizeof owed + subject.choices.size() +
         subject.input.size() * (subject.is_sequence() ? 2 : 1);
}

}  // namespace

Backlog::Backlog(Store& store, RunId run) : sample_size_(least_sample) {
  remove_owed_before(store, run);
  for (const Tally& tally : load_tallies(store, run)) {
    if (tally.signature.divergent()) met_.insert(hash_bytes(tally.signature.bytes()));
  }
  for (OwedCase& owed : load_owed(store, run)) {
    insert(std::move(owed));
    ++left_;
  }
}

Backlog::Queue& Backlog::queue_for(const OwedCase& owed) {
  return owed.sampled ? queues_.back() : queues_.at(static_cast<std::size_t>(owed.reason));
}

void Backlog::insert(OwedCase owed) {
  bytes_ += bytes_of(owed);
  Queue& queue = queue_for(owed);
  const std::uint64_t number = owed.number;
  queue.emplace_hint(queue.end(), number, std::move(owed));
}

std::size_t Backlog::room_for_sample() {
  const std::scoped_lock lock(mutex_);
  const std::size_t held = queues_.back().size();
  return held > 0 && bytes_ > most_bytes ? 0 : sample_size_ - std::min(sample_size_, held);
}

bool Backlog::has_met(const Signature& vote) {
  const std::scoped_lock lock(mutex_);
  return met_.size() >= most_signatures || met_.contains(hash_bytes(vote.bytes()));
}

void Backlog::add(std::vector<OwedCase> cases) {
  if (cases.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (OwedCase& owed : cases) {
    if (owed.reason == Reason::divergence) met_.insert(hash_bytes(owed.vote.bytes()));
    if (owed.is_needed()) {
      ++left_;
      if (owed.reason == Reason::behaviour && !owed.sampled && bytes_ > most_bytes) continue;
      unsaved_.emplace(owed.number, owed);
    }
    insert(std::move(owed));
  }
  changed_.notify_all();
}

std::vector<OwedCase> Backlog::take(std::size_t count, const std::atomic<bool>& stop) {
  const auto has_any = [](const Queue& queue) { return !queue.empty(); };
  std::unique_lock lock(mutex_);
  sample_size_ = std::max(least_sample, 2 * count);
  while (!closed_ && !stop && std::ranges::none_of(queues_, has_any)) {
    changed_.wait_for(lock, stop_check_interval);
  }
  std::vector<OwedCase> cases;
  while (!stop && cases.size() < count) {
    auto* queue = std::ranges::find_if(queues_, has_any);
    if (queue == queues_.end()) break;
    if (++taken_ % 2 == 0 && has_any(queues_.back())) queue = &queues_.back();
    bytes_ -= bytes_of(cases.emplace_back(std::move(queue->extract(queue->begin()).mapped())));
  }
  return cases;
}

void Backlog::give_back(std::vector<OwedCase> cases) {
  const std::scoped_lock lock(mutex_);
  for (OwedCase& owed : cases) insert(std::move(owed));
}

void Backlog::settle(const OwedCase& owed) {
  if (!owed.is_needed()) return;
  const std::scoped_lock lock(mutex_);
  --left_;
  if (unsaved_.erase(owed.number) == 0) settled_.push_back(owed.number);
}

void Backlog::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Backlog::drop_sample() {
  const std::scoped_lock lock(mutex_);
  for (auto& [number, owed] : std::exchange(queues_.back(), {})) {
    bytes_ -= bytes_of(owed);
    owed.sampled = false;
    if (owed.is_needed()) insert(std::move(owed));
  }
}

std::uint64_t Backlog::left() {
  const std::scoped_lock lock(mutex_);
  return left_;
}

void Backlog::save(Store& store, RunId run) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [number, owed] : std::exchange(unsaved_, {})) add_owed(store, run, owed);
  for (const std::uint64_t number : std::exchange(settled_, {})) remove_owed(store, run, number);
}

}  // namespace outvote
