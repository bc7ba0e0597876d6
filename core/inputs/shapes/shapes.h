#pragma once

// core/inputs/shapes makes a Generator of a shapes file, which describes well-typed expressions or
// programs. Other folders include only this header.
//
// Say the type `Int` has the shapes `<0..9>` and `(<Int> + <Int>)`. Some choices then give
// `(3 + (0 + 7))`. Triage gets that text back as a tree, and can put `0` in place of `(0 + 7)`,
// since both are an Int.
// 1. parse.cpp reads the file into a Grammar (grammar.h). holes.h reads the text of one shape, and
//    names.h numbers the types, kinds and contexts.
// 2. analysis.cpp works out how cheaply each shape can be finished, so generation never goes back.
// 3. expand.h makes a case from its choices. scope.h tracks the variables that it may use, and
//    layout.h its lines and indentation.
// 4. tree_syntax.h shows cases as trees, and writes a tree as a case; tree_parser.cpp reads one.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/generator.h"

namespace outvote {

struct ShapesConfig {
  std::filesystem::path file;
  /// Replaces the weights in the file. A key is a shape's name, or a group's: `loop` stands for
  /// `loop.for` and `loop.while`. One that names nothing is an Error.
  std::map<std::string, std::uint32_t> weights;
  /// Shapes or groups to switch off. One that names nothing is ignored, since it may be meant for
  /// another generator: check it with `names_shape` against `rules()`, which lists avoided ones
  /// too.
  std::vector<std::string> avoid;
  /// In bytes. A case is longer only if the smallest case is.
  std::size_t max_size = 4096;
};

/// Whether `name` is the shape `shape` or a group that holds it.
inline bool names_shape(std::string_view name, std::string_view shape) {
  return shape.starts_with(name) && (shape.size() == name.size() || shape[name.size()] == '.');
}

/// The generator of a shapes file, as docs/reference/shapes.md describes it. Throws an Error that
/// names the file and line.
std::shared_ptr<Generator> load_shapes(const ShapesConfig& config);

}  // namespace outvote
