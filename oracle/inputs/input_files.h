#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/inputs/config.h"
#include "core/model/case.h"

namespace outvote {

/// The names, for `read_case`, of a file or of what lies below a folder. A folder that holds a
/// recording of a preset's protocol is one input.
std::vector<std::string> inputs_at(const std::filesystem::path& path);

/// The inputs that command-line arguments stand for: a folder means its files. Throws an Error for
/// a missing path, and if there are none at all.
std::vector<std::string> expand_inputs(const std::vector<std::string>& arguments);

/// `-` means standard input. If `inputs` has parts, the case must have them.
Case read_case(const std::string& name, const InputsConfig& inputs);

}  // namespace outvote
