#pragma once

#include <memory>
#include <vector>

#include "core/model/waiting_cases.h"

namespace outvote {

/// The latest cases that one set of processes ran, oldest first. It shares the batches.
struct History {
  struct Batch {
    std::shared_ptr<const std::vector<Case>> cases;
    std::size_t count = 0;  ///< So many of the first were run.
    std::size_t bytes = 0;  ///< The memory that it holds.
  };

  /// The cases before the one at `end` in the last batch.
  std::vector<Case> before(std::size_t end) const {
    std::vector<Case> cases;
    for (const Batch& batch : batches) {
      const std::size_t count = &batch == &batches.back() ? end : batch.count;
      cases.insert(cases.end(), batch.cases->begin(), batch.cases->begin() + count);
    }
    return cases;
  }

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const Batch& batch : batches) sum += batch.bytes;
    return sum;
  }

  std::vector<Batch> batches;
};

/// By member, the site of each crash on one case.
using Crashes = std::map<std::size_t, std::vector<std::string>>;

/// A pending case with what is known of it in this process alone.
struct QueuedCase : PendingCase {
  Crashes crashes;
  std::size_t screened_with = 0;  ///< How many cores were known when its match was last found.
  /// What ran before it. Only the latest histories are kept.
  std::weak_ptr<const History> history;
  std::size_t place = 0;  ///< In the last batch of the history.
};

/// A process died on one of the cases in [first, end) of the history's last batch, and none of them
/// killed a fresh process.
struct Death {
  std::size_t member = 0;
  Answer failure;
  std::shared_ptr<const History> history;
  std::size_t first = 0;
  std::size_t end = 0;
  double seconds = 0;
};

/// What one batch hands to triage.
struct Divergences {
  std::vector<QueuedCase> cases;
  std::map<Stratum, std::uint64_t> passed_over;  ///< The cases for which the queue had no room.
  std::vector<Death> deaths;
  std::shared_ptr<const History> history;  ///< That of the cases, if they have one.
};

}  // namespace outvote
