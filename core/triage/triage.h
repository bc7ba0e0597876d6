#pragma once

#include <mutex>
#include <variant>

#include "core/triage/examine.h"
#include "core/triage/queue.h"
#include "core/triage/screen.h"

namespace outvote {

/// All that triage knows of one run: the cores found, and the cases and deaths that wait. Jobs add
/// to it, and workers take from it. Safe to use from several threads; all that it is given must
/// outlive it, and it touches the store only as it is made and in `save`.
class Triage {
 public:
  Triage(Store& store, RunId run, const Judge& judge, const Generators& generators,
         const TriageSettings& settings);

  TriggerScreen screen() const { return {catalog_.cores(), generators_, settings_}; }
  Catalog& catalog() { return catalog_; }

  void add(Divergences divergences);
  std::optional<Death> take_death();

  /// By member: in how many of the cases added so far it dissented.
  std::vector<std::uint64_t> dissents();

  /// Calls `action` with the queue, which nothing else touches meanwhile.
  template <typename Action>
  auto with_queue(Action action) {
    const std::scoped_lock lock(mutex_);
    return action(queue_);
  }

  /// Queues those of the examples that no known trigger fits.
  void add_met(std::vector<Example> examples, double seconds);

  void save(Store& store, RunId run);

 private:
  void count_dissents(const Signature& signature, std::uint64_t cases);

  const Generators& generators_;
  const TriageSettings& settings_;
  Catalog catalog_;
  std::mutex mutex_;
  TriageQueue queue_;
  std::vector<std::uint64_t> dissents_;
  std::deque<Death> deaths_;
  std::map<std::size_t, std::uint64_t> deaths_seen_;  ///< By member.
  std::deque<std::shared_ptr<const History>> histories_;
};

}  // namespace outvote
