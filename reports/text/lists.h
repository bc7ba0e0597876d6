#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/member.h"
#include "core/model/verdict.h"
#include "reports/text/phrase.h"

namespace outvote {

/// "a, b and c", or "a, b and 7 more" if there are over `most`.
Phrase word_list(const std::vector<std::string>& words, std::size_t most);

/// "a, b and c", or "a, b and 7 more" if all would take more than `width` columns. Members whose
/// names are hidden, and so empty, are only counted: "a and 2 others".
Phrase name_list(const MemberList& list, std::span<const Member> members,
                 std::size_t width = std::string::npos);

}  // namespace outvote
