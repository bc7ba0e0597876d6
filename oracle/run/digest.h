#pragma once

#include <string>

#include "core/inputs/inputs.h"
#include "oracle/panel/panel_config.h"

namespace outvote {

/// A hash of all that gives a stored count its meaning: who took part, in what order, how answers
/// were compared, and which cases a seed stands for. It holds no path, so machines agree on it.
std::string digest_of(const PanelConfig& panel, const std::vector<Member>& members,
                      const Inputs& inputs);

}  // namespace outvote
