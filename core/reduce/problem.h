#pragma once

#include <unordered_set>

#include "core/reduce/reduce.h"

namespace outvote {

/// The simplest case so far that passes a test. It owns the budget and the memory of what was
/// tried, so that a pass only has to propose edits. All that it is given must outlive it.
class Problem {
 public:
  /// Lists edits of one branch, each of which makes the case simpler.
  using Pass = std::function<Edits(const InputTree&, std::size_t branch)>;

  /// `start` is taken to pass.
  Problem(Case start, const CaseForms& forms, const CaseTest& test, const ReduceOptions& options);

  const InputTree& tree() const { return tree_; }

  /// Adopts the first of `edits` that passes, and returns its index. So the outcome does not depend
  /// on how they are split into batches.
  std::optional<std::size_t> attempt(std::span<const Edit> edits) { return attempt(edits, test_); }

  /// With another test, after whose success all that has failed may be tried again.
  bool attempt_with(const CaseTest& test, std::span<const Edit> edits);

  /// Whether the edit would pass. Nothing is adopted.
  bool passes(const Edit& edit);

  /// Attempts the edits of each branch in order. After a success it lists them anew, and goes on
  /// from the same place in the list.
  void sweep(const Pass& pass);

  bool spent();
  std::uint64_t tries() const { return tries_; }
  /// How often it has adopted a case.
  std::uint64_t steps() const { return steps_; }

 private:
  std::optional<std::size_t> attempt(std::span<const Edit> edits, const CaseTest& test);
  void foresee(std::vector<Case> candidates);
  bool is_worth_trying(const Case& candidate) const;

  const CaseForms& forms_;
  const CaseTest& test_;
  const ReduceOptions& options_;
  InputTree tree_;
  /// Hashes of inputs. None is adopted twice, so no two passes can undo each other for ever.
  std::unordered_set<std::uint64_t> failed_;
  std::unordered_set<std::uint64_t> adopted_;
  std::unordered_set<std::uint64_t> foreseen_;
  std::uint64_t tries_ = 0;
  std::uint64_t steps_ = 0;
  std::size_t width_ = 1;  ///< How many candidates go to the test at once: more while they fail.
  bool spent_ = false;
};

}  // namespace outvote
