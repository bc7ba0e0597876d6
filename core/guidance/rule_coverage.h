#pragma once

#include <atomic>
#include <map>

#include "core/guidance/feedback.h"
#include "core/inputs/inputs.h"
#include "core/store/runs.h"

namespace outvote {

/// Counts the cases that use each rule or shape. Describing a case costs more than making it, so
/// past the start of a run the counts come from a sample. Yet every case of a generator is looked
/// at while one of its rules is unused, so "never used" is exact.
///
/// `learn` and `save` are called by one thread at a time, `count` by any.
class RuleCoverage {
 public:
  /// Goes on from what `run` has already. `inputs` and `store` must outlive it.
  RuleCoverage(const Inputs& inputs, Store& store, RunId run);

  /// `cases` have the numbers `first`, `first + stride` and so on in the campaign.
  void count(std::span<const Case> cases, std::uint64_t first, std::uint64_t stride,
             Feedback& out) const;

  void learn(const Feedback& feedback);

  /// Writes all that is recorded, for the caller to commit.
  void save();

 private:
  struct Rule {
    std::string name;
    std::vector<std::size_t> awaited_in;  ///< The generators that have it, until it is used.
    std::optional<std::uint64_t> unsaved;
  };

  void add(const std::vector<std::string>& names, std::uint64_t weight, Feedback& out) const;
  void mark_used(Rule& rule);

  const Generators& generators_;
  Store& store_;
  RunId run_;
  std::vector<Rule> rules_;
  std::map<std::string, std::size_t> indices_;
  std::vector<bool> has_rules_;                   ///< By generator.
  std::vector<std::atomic<std::size_t>> unused_;  ///< By generator.
};

}  // namespace outvote
