#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/model/case.h"
#include "core/model/generator.h"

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

/// Replaces the bytes in [begin, end). `with` points into the text that is edited, or is static.
struct Edit {
  std::size_t begin = 0;
  std::size_t end = 0;
  BytesView with;
};

using Edits = std::vector<Edit>;

/// One byte string of the best case, so that a pass serves an input, a step and choices alike.
class View {
 public:
  /// The input, or in a sequence the argument of that step. Candidates have no generator.
  static View of_step(Problem& problem, std::size_t step);
  /// The best case must have come from `generator`.
  static View of_choices(Problem& problem, Generator& generator);

  /// Valid until the best case changes.
  BytesView text() const;

  /// The cases that these texts stand for.
  std::vector<Case> build(std::vector<Bytes> texts) const;

  /// Attempts the edits in order. After a success it asks for the edits of the new text, and goes
  /// on from the same place in the list, or with `restart` from its start.
  void sweep(const std::function<Edits(BytesView)>& edits_of, bool restart = false) const;

  Problem& problem() const { return problem_; }

 private:
  View(Problem& problem, std::size_t step, Generator* generator)
      : problem_(problem), step_(step), generator_(generator) {}

  /// The length of a call's name and its space, which are never edited.
  std::size_t name_size() const;

  Problem& problem_;
  std::size_t step_;
  Generator* generator_;
};

}  // namespace outvote
