#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/answer.h"
#include "core/model/case.h"

namespace outvote {

/// What the inputs of a class have in common. Each condition that is not empty must hold.
struct InputClass {
  std::string matches;    ///< A regular expression that is found in the input.
  std::string uses;       ///< A grammar rule or a shape that the input uses.
  std::string error;      ///< A regular expression that is found in the text of a refusal or crash.
  std::string part = {};  ///< Of a case with parts: the one that `matches` and `uses` are about.
  /// A JSON Pointer. Some answer has that field, and the ruling is about it alone.
  std::string field = {};

  bool operator==(const InputClass&) const = default;
};

/// A decision about an input, or about a class of them. It beats any vote.
struct Ruling {
  enum class Kind : std::uint8_t {
    expect,       ///< The one answer in `answers` is right, even if nobody gives it.
    allow,        ///< Any of `answers` is right.
    known,        ///< The vote stands, but is tracked elsewhere and no longer fails a run.
    invalid,      ///< The spec says nothing about this input, so nobody is blamed.
    unsupported,  ///< Those in `only` do not claim the feature, and abstain.
    same,         ///< Its finding is one bug with all others that have the same `same_as`.
  };

  /// What it is about.
  enum class Scope : std::uint8_t {
    input,    ///< `subject`.
    finding,  ///< Every input whose divergence has the cause that `subject` shows.
    inputs,   ///< Every input in `inputs`. It has no `subject`.
  };

  enum class Source : std::uint8_t { person, vector, grammar };

  Kind kind = Kind::expect;
  std::string finding;  ///< The id of the finding that it was made on, or its own. May be empty.
  Case subject;
  std::vector<Answer> answers;
  std::string reason;
  std::string citation;  ///< Where the spec says so. May be empty.
  std::string link;      ///< To a tracker. May be empty.
  Scope scope = Scope::input;
  Source source = Source::person;
  InputClass inputs;
  std::string trigger;             ///< That of its finding when it was made, for people.
  std::vector<std::string> only;   ///< The implementations that it is about. None means all.
  std::vector<std::string> right;  ///< Those whose answer is right on every input of the class.
  /// Paths to arrays whose order is free. Answers that differ only there are all allowed.
  std::vector<std::string> unordered;
  std::string same_as;  ///< For `same`: the id of the first of the findings that were joined.

  bool operator==(const Ruling&) const = default;
};

}  // namespace outvote
