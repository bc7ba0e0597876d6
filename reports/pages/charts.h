#pragma once

#include "reports/pages/page_context.h"

namespace outvote {

// The overview's figures, as numbers for a template to draw. Lengths are percentages.

/// A standing's bar, and the exact numbers by which its row is sorted.
Fields standing_chart(const Standing& standing, const Scorecard& scorecard);

/// The cases by verdict, as the parts of one bar.
Fields::List verdict_chart(const Scorecard& scorecard);

/// Who agrees with whom, in the order of the ranking. One item, or none if there are no counts.
Fields::List agreement_chart(const Scorecard& scorecard);

/// How the number of findings grew. One item, or none if there are no findings.
Fields::List timeline_chart(const Scorecard& scorecard);

}  // namespace outvote
