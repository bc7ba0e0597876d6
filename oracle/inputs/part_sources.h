#pragma once

#include "core/inputs/inputs.h"
#include "oracle/panel/panel_config.h"

namespace outvote {

/// As `load_inputs` and `load_languages`, for a panel whose cases have parts.
Inputs load_part_inputs(const PanelConfig& panel, const std::vector<std::string>& avoid);
Generators load_part_languages(const PanelConfig& panel);

}  // namespace outvote
