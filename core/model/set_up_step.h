#pragma once

#include "core/model/case.h"

// Nothing resets a process between cases, so a sequence begins with a step such as `call reset`.
// Without that step it would read what earlier cases left behind, which differs from process to
// process. So whatever changes a sequence leaves a first `call` in its place, under its name.

namespace outvote {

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

}  // namespace outvote
