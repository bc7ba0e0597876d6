#pragma once

#include <string>
#include <vector>

#include "core/campaign/line_repair.h"
#include "core/inputs/inputs.h"
#include "oracle/panel/panel_config.h"

// From a panel's `[inputs]` to the `Inputs` that a campaign draws on. Given `corpus = "seeds"` and
// `grammar = "json.abnf"`, corpus.h reads the files below seeds/, generators.h compiles the grammar
// and starts any attached generators, and `load_inputs` puts them together. input_files.h reads the
// files that are named on the command line.

namespace outvote {

/// All of a panel's sources of cases. It starts the attached generators. `avoid` names rules and
/// shapes to switch off beside those that the panel names; an unknown one is an Error.
Inputs load_inputs(const PanelConfig& panel, const std::vector<std::string>& avoid = {});

/// The panel's grammar and shapes, by which a given text can be taken apart. It starts nothing.
Generators load_languages(const PanelConfig& panel);

/// The `repair` of each of the `members` that has one.
std::vector<RepairRule> repair_rules(const PanelConfig& panel, const std::vector<Member>& members);

}  // namespace outvote
