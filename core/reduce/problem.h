#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/model/case.h"

namespace outvote {

/// Says which candidates still show what is being reduced. It may judge only the first of them,
/// but at least one.
using CaseTest = std::function<std::vector<bool>(std::span<const Case>)>;

/// Tests only the candidates marked in `admitted`, which may cover just the first; the others fail.
std::vector<bool> test_admitted(const CaseTest& test, std::span<const Case> candidates,
                                std::vector<bool> admitted);

/// The smallest case so far that passes a test. It owns the ordering, the budget and the memory of
/// what was tried, so that a pass only has to propose candidates.
class Problem {
 public:
  /// `start` is taken to pass. `out_of_time` may be empty.
  Problem(Case start, CaseTest test, std::uint64_t max_tries, std::function<bool()> out_of_time);

  const Case& best() const { return best_; }

  /// Adopts the first candidate that is smaller than the best and passes, and returns its index.
  /// So the outcome does not depend on how candidates are split into batches.
  std::optional<std::size_t> attempt(std::vector<Case> candidates);

  /// Which candidates pass, whatever their size. False for those that the budget did not reach.
  std::vector<bool> probe(const std::vector<Case>& candidates);

  /// For a candidate that is known to pass and is no larger.
  void adopt(Case candidate) { best_ = std::move(candidate); }

  /// How many candidates to attempt at once: more while they fail and are cheap.
  std::size_t width() const { return width_; }
  /// Whether a try takes so long that only promising candidates are worth one.
  bool slow() const;
  bool spent();
  std::uint64_t tries() const { return tries_; }

 private:
  /// Tests those not tried before, and stops early if `first_only` and one has passed.
  void test_new(const std::vector<Case>& candidates, bool first_only);
  bool passed(const Case& candidate) const;

  Case best_;
  CaseTest test_;
  std::uint64_t max_tries_;
  std::function<bool()> out_of_time_;
  std::unordered_map<std::uint64_t, bool> results_;  ///< By the hash of the input.
  std::uint64_t tries_ = 0;
  double quickest_try_ = 1e9;  ///< In seconds. Unlike a mean, it is not swayed by a busy machine.
  std::size_t width_ = 1;
  bool spent_ = false;
};

/// The size that reduction minimises: the bytes of all payloads, and one for each step.
std::size_t weight_of(const Case& subject);

}  // namespace outvote
