#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/scorecard.h"
#include "reports/text/phrase.h"
#include "reports/wording/finding_wording.h"

namespace outvote {

// What every format says about a run as a whole, and which findings go where. Pointers are into
// the scorecard.

/// "11 implementations, 100,000 cases in 2.1 s".
std::string run_extent(const RunInfo& run);

/// "json (RFC 8259): 11 implementations, 100,000 cases in 2.1 s".
Phrase run_title(const RunInfo& run);

/// "90 agree, 7 outlier, 3 ambiguous": the verdicts that occurred.
std::string verdict_counts(const Scorecard& scorecard);

/// What a rank does and does not mean, then whatever qualifies this ranking.
std::vector<Phrase> ranking_notes(const Scorecard& scorecard);

/// The cases charged to it, with a tilde if that is an estimate.
std::string charged_text(const Standing& standing);

/// "2", "2-4" if it is level with others, or "-" for one that has no rank.
std::string rank_text(const Standing& standing);

/// A share from 0 to 1 as a percentage, to two digits or more: "0.052%", "31.4%".
std::string rate_text(double share);

/// "0.48-0.57%". Empty if the rate is exact.
std::string interval_text(const ChargeRate& rate);

/// Rounded down, so that only the whole is "100%".
std::string percent(std::uint64_t part, std::uint64_t whole);

FindingList findings_on(const Scorecard& scorecard, Topic topic);

/// The findings that count against anybody.
FindingList charges(const Scorecard& scorecard);

/// The findings on which a ruling says what the spec means.
FindingList clarifications(const Scorecard& scorecard);

/// The questions for the spec's editor, and those that the grammar answers.
FindingList open_questions(const Scorecard& scorecard);
FindingList grammar_questions(const Scorecard& scorecard);

/// Those of `list` that belong to `team`.
MemberList in_team(const MemberList& list, const RunInfo& run, const std::string& team);

/// The findings that blame a member of `team`, under any verdict, firmest first and known ones
/// last. The team's own crash is as firm as a strong verdict.
FindingList charges_against(const Scorecard& scorecard, const std::string& team);

/// The unconfirmed findings in which a member of `team` was an outlier.
FindingList suspicions_of(const Scorecard& scorecard, const std::string& team);

/// The disputes in which `team` answered and is not blamed, and the splits that it newly caused.
FindingList disputes_of(const Scorecard& scorecard, const std::string& team);

}  // namespace outvote
