#pragma once

#include <optional>
#include <vector>

#include "core/model/core_record.h"
#include "core/model/judge.h"

// How a core of an earlier run is taken into today's, whose members may be others. They are matched
// by name.
namespace outvote {

/// `example` with an answer for each of `to`. One that is not among `from` is absent.
Example for_members(const Example& example, const std::vector<Member>& from,
                    const std::vector<Member>& to, const Judge& judge);
MemberList for_members(const MemberList& list, const std::vector<Member>& from,
                       const std::vector<Member>& to);
CoreRecord for_members(CoreRecord record, const std::vector<Member>& from,
                       const std::vector<Member>& to, const Judge& judge);

/// Those that take part in `now`, and did not in `before` or answered otherwise there.
MemberList changed_members(const Example& before, const Example& now, const Judge& judge);

/// `record` with the answers of `now`, if its experiments still hold: some still dissent, and all
/// who answer otherwise than before have joined the largest camp.
std::optional<CoreRecord> with_answers(CoreRecord record, Example now, const Judge& judge);

}  // namespace outvote
