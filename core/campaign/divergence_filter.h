#pragma once

#include "core/campaign/recent_batches.h"
#include "core/model/answer_list.h"
#include "core/triage/triage.h"

namespace outvote {

/// Screens the divergent cases of a job's latest batch, and copies no more of them than triage has
/// room for. The others are only counted.
class DivergenceFilter {
 public:
  DivergenceFilter(Triage& triage, RecentBatches& recent, double seconds)
      : triage_(triage), recent_(recent), seconds_(seconds) {}

  /// Takes the case at `index`. `answers` may be left empty if nobody crashed.
  void add(std::size_t index, const Signature& signature, std::span<const AnswerView> answers,
           bool from_corpus, bool steered);
  void add(std::size_t member, const UnexplainedDeath& death);

  Divergences take() { return std::move(divergences_); }

 private:
  const std::shared_ptr<const History>& history();

  Triage& triage_;
  RecentBatches& recent_;
  double seconds_;
  std::optional<TriggerScreen> screen_;
  std::map<TriageQueue::Key, std::size_t> room_;
  Divergences divergences_;
};

}  // namespace outvote
