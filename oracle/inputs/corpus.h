#pragma once

#include "oracle/panel/panel_config.h"

namespace outvote {

/// The files of `corpus`.
std::vector<Case> read_corpus(const InputsConfig& inputs);

/// The panel's corpus, and then the inputs of its vectors if those are to serve as one.
std::vector<Case> read_whole_corpus(const PanelConfig& panel);

std::vector<Bytes> read_dictionary(const InputsConfig& inputs);

}  // namespace outvote
