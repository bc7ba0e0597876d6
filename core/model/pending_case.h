#pragma once

#include "core/model/record.h"

namespace outvote {

/// A divergent case that waits to be examined.
struct PendingCase {
  /// The numbers are stored.
  enum class Origin : std::uint8_t {
    triage,  ///< Met in an experiment, so no count includes it.
    campaign,
    corpus,  ///< One of a finite number, of which none is passed over.
  };

  Case subject;
  Stratum stratum;
  double seconds = 0;  ///< When it was met.
  Origin origin = Origin::campaign;
};

}  // namespace outvote
