#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/model/example.h"
#include "transports/config.h"

namespace outvote {

/// The entries of an implementation's dict in `reproduce.py`, each a name and a Python expression.
using ScriptKeys = std::vector<std::pair<std::string_view, std::string>>;

std::string python_list(const std::vector<std::string>& words);

/// What the script needs to speak a preset of JSON messages: its pointers, and the very requests
/// for `example`. Empty for any other implementation; nothing if the example cannot be sent.
std::optional<ScriptKeys> message_keys(const TransportConfig& config, const Example& example);

}  // namespace outvote
