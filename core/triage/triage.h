#pragma once

// core/triage finds out by experiment why cases diverge, and stores each answer as a CoreRecord.
//
// Say one of five parsers accepts `{"k":[17,23,]}`:
// 1. The TriggerScreen, below, finds that no known trigger fits the case, so the queue (queue.h)
//    ranks it as urgent. A worker (workers.h) takes it.
// 2. examine.h runs it again, and picks a pair: the dissenter, and a witness from the majority. If
//    the answers do not repeat, unsteady.h looks for flakiness or for state left by earlier cases.
// 3. tracer.h first takes known triggers out of the case (healing.h). If the pair then agrees, the
//    case counts for those causes, and that is all.
// 4. Otherwise the case is reduced to a core, `[0,]`, and varied to see which of its parts matter:
//    that is its trigger. structure.h picks the means, from text/, tree/, parts/ or
//    choice_structure.cpp. A Probe (probe.h) asks the pair about each candidate.
// 5. neighbours.h sets aside members that are wrong on the core for another reason, and confirm.h
//    runs it in fresh processes. The Catalog (catalog.h) then admits the new core.
//
// All experiments go through experiments.h. Cores become findings when a run is scored, by the
// grouping in core/findings.

#include <mutex>
#include <variant>

#include "core/triage/catalog.h"
#include "core/triage/examine.h"
#include "core/triage/queue.h"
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
