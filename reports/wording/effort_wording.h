#pragma once

#include "core/model/scorecard.h"
#include "reports/text/phrase.h"

// Each is empty if there is nothing to say.
namespace outvote {

/// "Time: perl 55%, python 20%, ..., outvote 4%. Followers: node was given 4,100 cases, 2 ms each."
Phrase time_note(const Scorecard& scorecard);

/// What to do about members that hold the others up.
Phrase pace_advice(const Scorecard& scorecard);

/// How many cases were passed over for holding a known trigger.
Phrase skipping_note(const Scorecard& scorecard);

}  // namespace outvote
