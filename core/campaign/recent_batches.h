#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/triage/queued_case.h"

namespace outvote {

/// A job's latest few thousand cases, for faults that depend on what ran before. They stay where
/// they were made, and their buffers are used again unless a History holds on to them.
class RecentBatches {
 public:
  /// Where to make the next batch. It may hold stale cases, and more than are needed. The
  /// batch before it stays as it is.
  std::vector<Case>& begin_batch();
  /// So many of its first cases were run.
  void set_count(std::size_t count) { batches_.back().count = count; }

  const std::vector<Case>& latest() const { return *batches_.back().cases; }
  std::size_t latest_count() const { return batches_.back().count; }

  /// Up to the end of the latest batch.
  std::shared_ptr<const History> history();

 private:
  struct Batch {
    std::shared_ptr<std::vector<Case>> cases;
    std::size_t count = 0;
    std::size_t bytes = 0;
    bool shared = false;  ///< Another thread may be reading it, so it never changes again.
  };

  static std::size_t bytes_of(const std::vector<Case>& cases);

  std::deque<Batch> batches_;
  std::vector<std::shared_ptr<std::vector<Case>>> spares_;
  std::size_t count_ = 0;  ///< Of all batches but the latest.
  std::size_t bytes_ = 0;
};

}  // namespace outvote
