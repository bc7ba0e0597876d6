#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/scorecard.h"
#include "reports/text/phrase.h"

namespace outvote {

// What a run shows beyond its findings, as sentences. Each is empty if there is nothing to say.

/// "3 new findings, 1 back again, 12 seen before, 2 not met this time."
Phrase change_since_previous(const Scorecard& scorecard);

/// Why there are ambiguous cases though there is no question, or more than the questions explain.
Phrase mixture_note(const Scorecard& scorecard);

/// That two implementations err together, and the `family` that would give them one vote.
Phrase kinship_note(const Kinship& kinship, const RunInfo& run);

/// An implementation's acceptance rate before and after repair.
Phrase repair_note(const RepairRate& rate, const RunInfo& run);

/// That a ruling of kind `known` no longer reproduces.
Phrase stale_note(const Ruling& ruling);

/// The rules or shapes that no case used, though they were not avoided.
std::vector<std::string> unused_rules(const Scorecard& scorecard);
Phrase unused_rules_note(const Scorecard& scorecard, std::size_t most);

/// All of the above but the change and the mixtures, with at most `most` items in any list.
std::vector<Phrase> observations(const Scorecard& scorecard, std::size_t most);

/// A notice that the reference itself failed on some cases, which points at whatever made them.
/// Its refusals count only if `inputs_are_valid`, since mutants are meant to be refused.
std::optional<std::string> reference_warning(const Scorecard& scorecard, std::string_view reference,
                                             bool inputs_are_valid);

// Each is empty if there is nothing to say.

/// "Time: perl 55%, python 20%, ..., outvote 4%. Followers: node was given 4,100 cases, 2 ms each."
Phrase time_note(const Scorecard& scorecard);

/// What to do about members that hold the others up.
Phrase pace_advice(const Scorecard& scorecard);

/// How many cases were passed over for holding a known trigger.
Phrase skipping_note(const Scorecard& scorecard);

}  // namespace outvote
