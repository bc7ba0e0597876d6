#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/json/document.h"

namespace outvote::json {

/// `root` and all below it, each before those that it holds.
std::vector<Value> all_values(Value root);

/// What is to stand in a value's place, or in its key's. Nothing leaves that as it is.
using Change = std::function<std::optional<Bytes>(Value)>;

/// As `write`, but changed. An empty text leaves a value out. A key is given as `escape` spells it.
Bytes write_changed(Value root, const Change& value, const Change& key = {});

/// The change that puts `with` in the place of `target` alone.
Change only_at(Value target, Bytes with);

/// Adds to what stands between an object's braces. The key is given as `escape` spells it.
void add_member(std::string& members, std::string_view key, std::string_view value);

}  // namespace outvote::json
