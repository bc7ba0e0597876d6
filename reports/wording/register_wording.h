#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/register.h"
#include "core/model/scorecard.h"
#include "reports/text/phrase.h"

// What every format says about the life of a finding. Pointers are into the scorecard's register.
namespace outvote {

using EntryList = std::vector<const RegisterEntry*>;

/// "open", "back", "ruled", "fixed" or "withdrawn".
std::string_view to_string(FindingState state);

/// "2026-03-01 14:05 UTC".
std::string date_text(std::int64_t seconds);

/// Null if the register has no finding with that id.
const RegisterEntry* entry_of(const Finding& finding, const Scorecard& scorecard);

/// The findings that the scorecard's run does not have, the open ones first.
EntryList earlier_entries(const Scorecard& scorecard);

/// What it takes to word such a finding: the run that last had it, and the register.
Scorecard scorecard_of(const RegisterEntry& entry, const Scorecard& latest);

/// The least closed of the team's parts in it. Nothing if it has none.
std::optional<FindingState> state_for(const RegisterEntry& entry, const std::string& team);

/// "cjson: fixed in version 1.7.18, in run 4".
Phrase part_text(const Involvement& part, const Register& history);

/// When it was found, and what has become of each part. Empty if there has been only one run.
std::vector<Phrase> life_story(const RegisterEntry& entry, const Register& history);

}  // namespace outvote
