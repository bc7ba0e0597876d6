#pragma once

#include <memory>
#include "core/model/case.h"
#include "core/model/record.h"
#include "core/model/signature.h"

namespace outvote {

/// A divergent case that waits for one of its symptoms to be examined.
struct PendingCase {
  /// The numbers are stored.
  enum class Origin : std::uint8_t {
    triage,  ///< Met in an experiment, so no count includes it.
    campaign,
    corpus,  ///< One of a finite number, of which none is passed over.
    asked,   ///< The input of a ruling, a vector or an earlier finding. No count includes it.
  };

  /// Shared among the case's symptoms. The store keeps only the statuses of its answers.
  std::shared_ptr<const Example> example;
  Symptom symptom;
  double seconds = 0;  ///< When it was met.
  Origin origin = Origin::campaign;
  std::vector<Alias> aliases;  ///< For the cores that it is traced to.

  bool is_counted() const { return origin == Origin::campaign || origin == Origin::corpus; }
  bool is_needed() const { return origin >= Origin::corpus; }
};

/// A case that has been voted on without the followers, and is to be given to them too.
struct OwedCase {
  /// Why they must have it. The most pressing comes first. The numbers are stored.
  enum class Reason : std::uint8_t {
    corpus,
    divergence,  ///< The others split in a new way.
    behaviour,   ///< Guidance saw something new in it.
    none,
  };

  std::uint64_t number = 0;  ///< In the campaign.
  Reason reason = Reason::none;
  Signature vote;  ///< Under which it is counted until then.
  Case subject;
  // A stored case has lost its place in the sample, so these are not stored.
  bool sampled = false;  ///< It was picked before it was run.
  bool steered = true;

  bool is_needed() const { return reason != Reason::none; }
  bool counts_for_ranking() const { return reason == Reason::corpus || (sampled && !steered); }
};

}  // namespace outvote
