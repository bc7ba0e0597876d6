#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json/document.h"

namespace outvote {

/// One item of a list of tests in a JSON file. It borrows from the document.
struct JsonEntry {
  std::string place;  ///< Such as "[3]" or "#/tests/3". Empty for the whole file.
  /// The item, and then the objects around it, whose fields it shares.
  std::vector<json::Value> scopes;

  json::Value own() const { return scopes.front(); }
  /// In the first of its scopes that has it.
  std::optional<json::Value> find(std::string_view pointer) const;
};

/// The items of each array or object that `list` points at. There a step `*` stands for any one,
/// and `**` for any number. Without it, the items of a file that is an array, or else the file.
std::vector<JsonEntry> find_entries(json::Value root, const std::optional<std::string>& list);

/// Throws an Error that names the file and the line.
void read_json_file(const std::string& file, json::Document& document);

}  // namespace outvote
