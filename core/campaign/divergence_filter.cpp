#include "core/campaign/divergence_filter.h"

namespace outvote {

void DivergenceFilter::add(std::size_t index, const Signature& signature,
                           std::span<const AnswerView> answers, bool from_corpus, bool steered) {
  if (!screen_) screen_.emplace(triage_.screen());
  const Case& subject = recent_.latest()[index];
  Crashes crashes = crashes_in(answers, subject.input);
  const TriageQueue::Key key{
      {signature, screen_->match(subject, signature, crashes), steered},
      from_corpus ? QueuedCase::Origin::corpus : QueuedCase::Origin::campaign};
  const auto [room, added] = room_.try_emplace(key);
  if (added) {
    room->second = triage_.with_queue([&](const TriageQueue& queue) { return queue.room(key); });
  }
  if (room->second == 0) {
    ++divergences_.passed_over[key.first];
    return;
  }
  --room->second;
  divergences_.cases.push_back({{subject, key.first, seconds_, key.second},
                                std::move(crashes),
                                screen_->size(),
                                key.first.match == Match::firm ? nullptr : history(),
                                index});
}

void DivergenceFilter::add(std::size_t member, const UnexplainedDeath& death) {
  const std::size_t end = std::min(death.end_case, recent_.latest_count());
  if (death.first_case >= end) return;
  divergences_.deaths.push_back(
      {member, death.failure, history(), death.first_case, end, seconds_});
}

const std::shared_ptr<const History>& DivergenceFilter::history() {
  if (!divergences_.history) divergences_.history = recent_.history();
  return divergences_.history;
}

}  // namespace outvote
