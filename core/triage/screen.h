#pragma once

#include "core/triage/catalog.h"
#include "core/triage/queued_case.h"
#include "core/triage/settings.h"

namespace outvote {

/// Sorts divergent cases by how well the known triggers fit them, without running anything. That
/// only decides what is examined first, and which cases may stand for which. For one thread.
class TriggerScreen {
 public:
  TriggerScreen(std::shared_ptr<const Cores> cores, const Generators& generators,
                const TriageSettings& settings)
      : cores_(std::move(cores)), generators_(generators), settings_(settings) {}

  /// That of the dissenter whom they fit worst.
  Match match(const Case& subject, const Signature& signature, const Crashes& crashes) const;

  /// How many cores it knows. A later screen with as many would say the same.
  std::size_t size() const { return cores_->size(); }

 private:
  std::shared_ptr<const Cores> cores_;
  const Generators& generators_;
  const TriageSettings& settings_;
};

Crashes crashes_in(std::span<const AnswerView> answers, BytesView input);

}  // namespace outvote
