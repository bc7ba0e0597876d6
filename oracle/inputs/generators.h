#pragma once

#include "core/inputs/abnf/abnf.h"
#include "core/inputs/inputs.h"
#include "oracle/panel/panel_config.h"

// Loading what one `[inputs]` table, or one part's, generates from.

namespace outvote {

/// The grammar, then the shapes files, then the attached generators, which it starts.
std::vector<Source> load_sources(const InputsConfig& inputs,
                                 const std::vector<GeneratorEntry>& attached);

Generators generators_of(const std::vector<Source>& sources);
std::vector<std::string> rules_of(const Generators& generators);

/// How `sources` spell that rule, shape or group of shapes. Nothing if they have none of the name.
std::optional<std::string> spelling_of(const std::string& name, const InputsConfig& inputs,
                                       const std::vector<Source>& sources);

[[noreturn]] void fail_as_unknown_rule(std::string_view where, const std::string& name,
                                       const std::vector<std::string>& known);

/// Where an input leaves the grammar, which `inputs` must have. An override may narrow a rule or
/// widen it, so an input must be outside the grammar both as it is written and as it is overridden.
GrammarCheck load_grammar_check(const InputsConfig& inputs);

}  // namespace outvote
