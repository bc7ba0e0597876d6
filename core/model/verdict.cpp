#include "core/model/verdict.h"

#include <array>

namespace outvote {

std::string_view to_string(VerdictKind kind) {
  constexpr std::array words = {"agree", "outlier", "ambiguous", "disputed", "inconclusive"};
  return words.at(static_cast<std::size_t>(kind));
}

std::string_view to_string(Confidence confidence) {
  constexpr std::array words = {"none", "weak", "strong"};
  return words.at(static_cast<std::size_t>(confidence));
}

std::string_view to_string(Basis basis) {
  constexpr std::array words = {"none",   "majority",      "fields", "reference", "failures",
                                "ruling", "inconsistency", "vector", "grammar"};
  return words.at(static_cast<std::size_t>(basis));
}

}  // namespace outvote
