#pragma once

#include <optional>

#include "core/campaign/census.h"
#include "core/campaign/guide.h"
#include "core/campaign/known_triggers.h"

namespace outvote {

/// All that a run learns about its inputs. The ledger books and saves it with the votes, so that
/// the store holds both up to the same case. Lanes may use its parts meanwhile.
class Steering {
 public:
  /// `inputs`, `settings` and `store` must outlive it.
  Steering(const Inputs& inputs, const TriageSettings& settings, Store& store, RunId run);

  /// Null if the run is not guided.
  Guide* guide() { return guide_ ? &*guide_ : nullptr; }
  const Census& census() const { return census_; }
  const KnownTriggers& known() const { return known_; }

  /// `end` is the position after the batch.
  void book(const Feedback& feedback, std::uint64_t end);
  void save();

 private:
  std::optional<Guide> guide_;
  Census census_;
  KnownTriggers known_;
};

}  // namespace outvote
