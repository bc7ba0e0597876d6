#pragma once

#include "oracle/vectors/layouts.h"

namespace outvote {

/// For files in which no layout found a vector: what they hold, and the settings that are likely
/// to read them. It has several lines, and foreign text.
std::string advise_on(const FileList& files, const VectorsConfig& config);

}  // namespace outvote
