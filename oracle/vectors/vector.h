#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/model/answer.h"
#include "core/model/case.h"

namespace outvote {

/// What a test vector asks of one step. A crash or a timeout never meets it.
struct Expectation {
  enum class Kind : std::uint8_t {
    unchecked,  ///< Any reply will do, even a skip.
    either,     ///< A value or a refusal.
    any_value,
    answers,  ///< One of `answers`. An error with no text stands for any refusal.
  };

  Kind kind = Kind::unchecked;
  std::vector<Answer> answers;

  static Expectation one_of(std::vector<Answer> answers) {
    return {Kind::answers, std::move(answers)};
  }
  static Expectation value(Bytes value) { return one_of({Answer{Status::ok, std::move(value)}}); }
  static Expectation refusal() { return one_of({Answer{Status::error}}); }
};

/// A case with the answers that it should get.
struct TestVector {
  std::string name;
  Case subject;
  std::vector<Expectation> steps;  ///< One for each step of `subject`.
  /// By step, where it is known: reads the expected answer to a follow-up.
  std::map<std::size_t, std::function<Bytes()>> listings;

  /// About how many bytes it holds.
  std::size_t size() const {
    std::size_t bytes = subject.input.size() * (subject.is_sequence() ? 2 : 1);
    for (const Expectation& step : steps) {
      for (const Answer& answer : step.answers) bytes += answer.value.size();
    }
    return bytes;
  }
};

}  // namespace outvote
