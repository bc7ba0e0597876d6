#pragma once

#include "core/inputs/abnf/grammar.h"

namespace outvote::abnf {

/// Where they are ignored, what the file does not spell out is prose.
enum class Overrides : std::uint8_t { applied, ignored };

/// The rules of the file, the overrides and the core rules, with `start` set but nothing linked.
/// Throws an Error that names the line of a fault.
Grammar read_grammar(const GrammarConfig& config, Overrides use = Overrides::applied);

}  // namespace outvote::abnf
