#pragma once

#include <functional>
#include <vector>

#include "core/model/generator.h"
#include "core/reduce/problem.h"

namespace outvote {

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
