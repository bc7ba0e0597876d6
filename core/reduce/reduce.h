// core/reduce shrinks a case for as long as a test still passes. It knows nothing of panels or
// votes: triage gives it the test.
//
// Say the test is that a parser accepts a trailing comma. From `{"k":[17,23,]}` one pass hoists the
// array out of the object, another deletes an item, and the last ones shorten and lower the number,
// which leaves a case such as `[0,]`.
// - input_tree.h makes one kind of tree of any case, and a case of any edit to that tree. tokens.h
//   finds the lines, tokens and brackets of a text that has no grammar.
// - problem.h owns the best case so far, the budget and what has been tried.
// - passes.h lists the passes, which propose edits, and `reduce`, below, chooses their order.
// - alignment.h follows a stretch of text through a step, for a test that has to.

#pragma once

#include "core/reduce/input_tree.h"

namespace outvote {

/// Says which candidates still show what is being reduced. It may judge only the first of them:
/// at least one, unless the budget is spent.
using CaseTest = std::function<std::vector<bool>(std::span<const Case>)>;

struct ReduceOptions {
  std::uint64_t max_tries = UINT64_MAX;
  std::function<bool()> spent;  ///< Whether to settle for the best so far. May be empty.
  std::size_t batch = 1;        ///< So many candidates cost the test little more than one does.
  /// Where a pass has fewer, this hears of them with those that later passes will have, so that all
  /// can be run together. May be empty.
  std::function<void(std::span<const Case>)> foresee;
  /// Whether a generated case is cut as text too, once its choices are as small as they get.
  bool cut_generated_text = false;
  /// The test for a part of a typed case that is run by itself. If empty, the ordinary one.
  CaseTest test_of_parts;
  /// Hears of each case that becomes the best so far, the first too. May be empty.
  std::function<void(const Case&)> adopted;
};

struct Reduction {
  Case smallest;
  Case last_generated;  ///< What it was before it was cut as text.
  std::uint64_t tries = 0;
  bool minimal = false;  ///< No pass could make it simpler.
};

/// Shrinks `start`, which is taken to pass `test`, toward one normal form. A case in a language
/// stays in it, and a sequence keeps a first `call`.
Reduction reduce(Case start, const CaseForms& forms, const CaseTest& test,
                 const ReduceOptions& options = {});

}  // namespace outvote
