#include "core/campaign/recent_batches.h"

namespace outvote {
namespace {

constexpr std::size_t cases_kept = 3000;
constexpr std::size_t bytes_kept = std::size_t{2} << 20;
constexpr std::size_t most_spares = 3;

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

}  // namespace outvote
