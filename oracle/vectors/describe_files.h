#pragma once

#include "oracle/vectors/layouts.h"

namespace outvote {

/// For files in which no layout found a vector: what they hold, so that the user can write the
/// settings that read them. It has several lines, and foreign text.
std::string describe_files(const FileList& files);

}  // namespace outvote
