#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/json/document.h"
#include "voting/compare/json_paths.h"

namespace outvote::json {

/// A place where canonical values are not all the same.
struct Field {
  std::string pointer;
  /// One per value compared; nothing where that one lacks the field.
  std::vector<std::optional<Value>> values;
  /// One per value compared. Equal for those that agree here as far as can be told without looking
  /// inside an object or an ordered array. Values that parted at an enclosing field stay apart.
  std::vector<std::size_t> groups;
  bool unordered = false;
};

/// Returns whether to go on.
using FieldVisitor = std::function<bool(const Field&)>;

/// Visits each field at which some of `values` part, outer fields first. They must be in canonical
/// form under `rules`. A missing field and another type are ways to part; an unordered array is
/// one field; the second of two equal keys is a field of its own.
void visit_differing_fields(std::span<const Value> values, const PathRules& rules,
                            const FieldVisitor& visit);

}  // namespace outvote::json
