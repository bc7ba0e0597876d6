#pragma once

#include <string>
#include <vector>

#include "voting/rulings/ruling.h"

namespace outvote {

/// How one member is wrong on one input, in the lines that a `known` ruling keeps, such as
/// "e: crashes: killed by SIGSEGV" or "e: differs at /gas". They leave out what varies from input
/// to input, and from build to build.
struct SymptomLines {
  std::vector<std::string> own;
  /// Of one that wrongly accepts: why each of the others refuses. A class has nothing else by which
  /// to tell two such bugs apart.
  std::vector<std::string> refusals;
};

/// The line for a vote that blames nobody.
inline constexpr std::string_view question_line = "question";

SymptomLines symptom_lines(const std::string& name, const Finding& core, std::size_t member,
                           const Judge& judge);

/// Adds them to those of the ruling.
void add_symptom(SymptomLines lines, FiledRuling& ruling);

/// Whether its author saw that symptom. A ruling that lists none is about any.
bool has_seen(const FiledRuling& ruling, const SymptomLines& lines);

}  // namespace outvote
