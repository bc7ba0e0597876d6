#include "core/campaign/schedule.h"

#include <algorithm>

namespace outvote {

std::optional<CaseRange> Schedule::take(std::uint64_t count) {
  const std::uint64_t round = limits_.round_size;
  std::unique_lock lock(mutex_);
  changed_.wait(lock,
                [&] { return over() || next_ / round <= done_ / round + limits_.rounds_ahead; });
  if (over()) return std::nullopt;
  count = std::min(count, round - next_ % round);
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

}  // namespace outvote
