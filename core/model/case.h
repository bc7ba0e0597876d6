#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// The numbers are those of the wire protocol. The last two are only for finding suspects.
enum class Verb : std::uint8_t { init, nop, compile, run, call, cover, source };

std::string_view to_string(Verb verb);
std::optional<Verb> parse_verb(std::string_view word);

struct Step {
  Verb verb = Verb::run;
  Bytes payload;  ///< For `call`: the name, a space, then the argument.
  /// The file that it was recorded in, for reports to name it by. One line; mostly empty.
  std::string origin = {};

  bool operator==(const Step&) const = default;
};

/// The first line of a sequence in its file form.
inline constexpr std::string_view sequence_mark = "#outvote steps";
/// There, a line that starts so gives the origin of the next step.
inline constexpr std::string_view origin_mark = "#origin ";

struct StepView {
  Verb verb;
  BytesView payload;
};

/// One input: ordinarily a single `run` of `input`, or else a sequence of steps on one process.
struct Case {
  /// What is stored, shown and saved as a file. For a sequence, the file form of its steps.
  Bytes input;
  /// Empty for an ordinary case.
  std::vector<Step> steps;
  /// The generator that made this very input from `choices`, as an index into the campaign's
  /// generators. Nothing if it came from a file or from mutating bytes.
  std::optional<std::uint16_t> generator;
  Bytes choices;

  /// An ordinary case, whatever the bytes look like.
  static Case of(Bytes input);
  /// `steps` must not be empty.
  static Case sequence(std::vector<Step> steps);
  /// A sequence if `content` starts with the line `#outvote steps`, else an ordinary case.
  /// Throws an Error, which starts with `origin` and the line, for a malformed sequence.
  static Case parse(Bytes content, std::string_view origin = "case");

  bool is_sequence() const { return !steps.empty(); }
  std::size_t step_count() const { return steps.empty() ? 1 : steps.size(); }
  StepView step(std::size_t index) const {
    return steps.empty() ? StepView{Verb::run, input}
                         : StepView{steps[index].verb, steps[index].payload};
  }

  bool operator==(const Case&) const = default;
};

}  // namespace outvote
