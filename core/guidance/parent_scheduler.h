#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <span>

#include "core/guidance/feedback.h"
#include "core/guidance/novelty_filter.h"
#include "core/guidance/parent_pool.h"
#include "core/inputs/inputs.h"
#include "core/store/runs.h"

namespace outvote {

/// The positions [begin, end) of a run, and the parents that their cases draw on.
struct Round {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::shared_ptr<const Parents> parents;
};

/// Steers a run toward new behaviour. A round's parents are fixed when the last round but one has
/// been recorded, so the cases depend on the answers alone: not on how jobs shared the work, nor on
/// where the run was resumed. But one hang would hold up all of many jobs, so there the rounds
/// after the first hang grow until each job has `round` cases in them.
///
/// `learn` and `save` are called by one thread at a time, the rest by any.
class ParentScheduler {
 public:
  /// Goes on from what `run` has already. `inputs` and `store` must outlive it.
  ParentScheduler(const Inputs& inputs, std::size_t jobs, Store& store, RunId run);

  /// The round of a position that is not recorded yet. Waits for its parents; nothing on `stop`.
  std::optional<Round> round_of(std::uint64_t position, const std::atomic<bool>& stop);

  /// The length of the round that is being recorded.
  std::uint64_t round_length();

  const SeenTraits& seen() const { return seen_; }

  /// Takes the batches in the order of their cases. `end` is the position after this one, which
  /// must lie within one round.
  void learn(const Feedback& feedback, std::uint64_t end);

  /// Writes all that is recorded, for the caller to commit.
  void save();

 private:
  std::uint64_t end_of_round(std::uint64_t begin) const;
  void restore();
  void learn(const NovelCase& novel);
  void count_mutants(std::uint64_t parent, std::uint64_t count, bool are_new, VoteOutcome outcome);
  /// Returns whether no input that short had it. Longer ones are then no news.
  bool add_shortest(Trait (*trait)(std::uint64_t, std::size_t), std::uint64_t hash,
                    std::size_t size);
  bool add_trait(Trait trait);

  const Inputs& inputs_;
  std::size_t jobs_;
  bool outlasts_hangs_ = false;
  Store& store_;
  RunId run_;
  SeenTraits seen_;
  ParentPool pool_;
  bool changed_ = false;
  std::vector<Trait> unsaved_traits_;
  std::vector<std::uint64_t> saved_parents_;

  std::mutex mutex_;  ///< For the two rounds.
  std::condition_variable advanced_;
  Round current_;
  Round next_;
};

}  // namespace outvote
