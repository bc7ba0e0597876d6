#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace outvote {

struct Case;
class Validator;

struct TriageSettings {
  // The budget for reducing one case.
  std::uint64_t tries = 10'000;
  double seconds = 30;
  /// Whether generated cases are cut as text too, which can make them invalid. By default only if
  /// there is a validator to say so.
  std::optional<bool> text;
  std::shared_ptr<Validator> validator;  ///< May be null.
  /// Whether a case has the form that the panel promises, such as valid UTF-8. What is made from a
  /// case that has it is never sent without it. May be empty.
  std::function<bool(const Case&)> has_form;
};

}  // namespace outvote
