#pragma once

#include <string_view>
#include <vector>

#include "core/inputs/choices.h"
#include "core/inputs/shapes/grammar.h"
#include "core/model/generator.h"

namespace outvote::shapes {

/// How a case came about.
struct Trace {
  std::vector<ChoiceSpan> spans;
  std::vector<std::string_view> shapes;  ///< The names of those used, borrowed from the grammar.
};

/// The case that `choices` make of an analysed grammar. `trace` may be null.
///
/// Cuts `choices` to those that were read, and zeroes those that a limit overruled. They still make
/// the same case, and an overruled choice does not come to life when its span is moved to where the
/// limit allows more, or an earlier span is deleted.
Bytes expand(const Grammar& grammar, std::size_t max_size, Bytes& choices, Trace* trace,
             const Redrawing* redrawing = nullptr);

}  // namespace outvote::shapes
