#pragma once

#include "core/model/gate.h"
#include "reports/text/phrase.h"

namespace outvote {

/// Such as "cjson was absent for 900 of 1,000 cases". Empty if there is no obstacle.
Phrase obstacle_text(const GateResult& result, const Scorecard& scorecard);

/// Such as "on -5, cjson skipped it, where its baseline returned -5".
Phrase change_text(const BuildChange& change, const Scorecard& scorecard);

/// Such as "Failed: 2 new findings stand against cjson.", or "Passed: ..." or "Undecided: ...".
Phrase gate_text(const GateResult& result, const Scorecard& scorecard);

}  // namespace outvote
