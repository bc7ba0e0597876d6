#pragma once

#include <memory>
#include <vector>

#include "core/model/case.h"

namespace outvote {

/// The latest cases that one set of processes ran, oldest first. It shares the batches.
struct History {
  struct Batch {
    std::shared_ptr<const std::vector<Case>> cases;
    std::size_t count = 0;  ///< So many of the first were run.
    std::size_t bytes = 0;  ///< The memory that it holds.
  };

  /// The cases before the one at `end` in the last batch.
  std::vector<Case> before(std::size_t end) const;
  std::size_t bytes() const;

  std::vector<Batch> batches;
};

}  // namespace outvote
