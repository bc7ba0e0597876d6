#pragma once

// core/reduce shrinks a case for as long as a test still passes. It knows nothing of panels or
// votes: triage gives it the test.
//
// Say the test is that a parser accepts a trailing comma. From `{"k":[17,23,]}` one pass hoists the
// array out of the object, another deletes an item, and the last ones shorten and lower the number,
// which leaves a case such as `[0,]`.
// - `reduce`, below, chooses the passes and their order.
// - problem.h owns the best case so far, the budget and what has been tried, so that a pass only
//   proposes candidates. A View lets one pass work on an input, a step or a generator's choices.
// - passes.h lists the passes: choice_passes.cpp for generated cases, text_passes.cpp for lines,
//   brackets, tokens and a grammar's parts, and byte_passes.cpp for bytes.
// - tokens.h finds the tokens and brackets of any text.

#include <optional>

#include "core/model/case.h"
#include "core/model/generator.h"
#include "core/reduce/passes.h"
#include "core/reduce/problem.h"

namespace outvote {

// Nothing resets a process between cases, so a sequence begins with a step such as `call reset`.
// Without that step it would read what earlier cases left behind, which differs from process to
// process. So whatever changes a sequence leaves a first `call` in its place, under its name.

/// The name that the first step calls, if it is a `call`.
inline std::optional<BytesView> set_up_call(const Case& subject) {
  const StepView first = subject.step(0);
  if (first.verb != Verb::call) return std::nullopt;
  return first.payload.substr(0, first.payload.find(' '));
}

/// Whether `changed` still sets up its state as `original` does. A generator sees to that itself.
inline bool keeps_set_up(const Case& original, const Case& changed) {
  return changed.generator || !set_up_call(original) ||
         set_up_call(original) == set_up_call(changed);
}

struct ReduceOptions {
  std::uint64_t max_tries = 10'000;
  std::function<bool()> out_of_time;  ///< May be empty.
  /// The one that made the case, or in whose language it is. May be null.
  Generator* generator = nullptr;
  /// Whether a generated case is cut as text too, once its choices are as small as they get.
  bool cut_generated_text = false;
  bool simplify = true;       ///< If false, bytes are only cut and never changed for simpler ones.
  bool keep_choices = false;  ///< It is never cut as text.
};

struct Reduction {
  Case smallest;
  Case last_generated;  ///< What it was before it was cut as text.
  std::uint64_t tries = 0;
  bool minimal = false;  ///< No pass could shorten it further.
  /// For each byte of the input, as `simplify_bytes` gives it. Empty if unknown, and for a
  /// sequence.
  std::vector<ByteSet> leeway;
};

/// Shrinks `start`, which is taken to pass `test`, toward one normal form. A case in its
/// generator's language stays in it, as far as the generator can tell, and a sequence keeps a first
/// `call`.
Reduction reduce(Case start, const CaseTest& test, const ReduceOptions& options);

}  // namespace outvote
