#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/model/files.h"
#include "core/model/scorecard.h"

namespace outvote {

// The output is always valid JSON. Values are given exactly, in hex; in names, logs and other
// text, bytes that are not UTF-8 become U+FFFD.

/// The line that `outvote vote --json` prints for one input, with its line end.
std::string render_vote_json(std::string_view input_name, const Vote& vote,
                             std::span<const Member> members);

/// The vote.json of a finding's folder: its vote, the versions, and the answers to the original.
std::string render_evidence_json(const Finding& finding, const RunInfo& run);

/// The JSON Schema of report.json.
std::string_view report_schema();

/// The content of report.json. `scorecard` must outlive what it returns.
Producer report_json(const Scorecard& scorecard);

}  // namespace outvote
