#include "core/execution/history.h"

#include <span>

namespace outvote {

std::vector<Case> History::before(std::size_t end) const {
  std::vector<Case> cases;
  for (const Batch& batch : batches) {
    const std::span ran =
        std::span(*batch.cases).first(&batch == &batches.back() ? end : batch.count);
    cases.insert(cases.end(), ran.begin(), ran.end());
  }
  return cases;
}

std::size_t History::bytes() const {
  std::size_t sum = 0;
  for (const Batch& batch : batches) sum += batch.bytes;
  return sum;
}

}  // namespace outvote
