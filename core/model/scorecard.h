#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include "core/model/evidence.h"
#include "core/model/finding.h"
#include "core/model/run_info.h"

namespace outvote {

struct Register;

/// The share of a run's unsteered cases that is charged to a member, from 0 to 1.
struct ChargeRate {
  double estimate = 0;
  double low = 0;  ///< The ends of a 95% interval. They equal `estimate` if nothing was sampled.
  double high = 0;
};

/// One row of the ranking. All counts but `findings` are of cases.
struct Standing {
  std::size_t member = 0;
  /// Ties share a rank. Nothing if it answered under half of the cases.
  std::optional<std::size_t> rank;
  std::uint64_t outliers = 0;  ///< By the votes as they were cast.
  std::uint64_t strong = 0;    ///< The part of `outliers` that rests on a strong verdict.
  std::uint64_t findings = 0;
  std::uint64_t answered = 0;
  std::uint64_t accepted = 0;  ///< The part of `answered` that is `ok`.
  std::uint64_t skipped = 0;
  std::uint64_t crashes = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t absent = 0;
  /// The cases that were traced to findings that blame it.
  std::uint64_t charged = 0;
  std::uint64_t charged_strong = 0;  ///< The part of `charged` that rests on a strong verdict.
  bool charged_estimated = false;
  ChargeRate rate;                   ///< The ranking goes by this.
  bool level = false;                ///< It shares its rank.
  std::uint64_t open = 0;            ///< The register's findings that are open against it.
  std::uint64_t vectors_passed = 0;  ///< Of `Scorecard::vectors`.
  /// The places that it may have: all those that the others' intervals leave open. 0 with no rank.
  std::size_t best_place = 0;
  std::size_t worst_place = 0;
  std::uint64_t unasked = 0;  ///< The cases that it was not given, because it follows.
  /// The cases on which its answer could not be judged, because other voters were absent.
  std::uint64_t unjudged = 0;
  std::uint64_t unexplained = 0;  ///< Its own part of `Scorecard::unexplained`.

  std::uint64_t given(const RunInfo& run) const { return run.cases - unasked; }
};

/// Two implementations that are wrong together far more often than chance would have it, and may
/// belong in one family.
struct Kinship {
  std::size_t first = 0;
  std::size_t second = 0;
  std::uint64_t together = 0;  ///< Findings in which both give the same wrong answer.
  double expected = 0;         ///< How many there would be by chance.
  bool in_questions = false;   ///< It counts the questions on which both take one side instead.
};

/// How many cases two implementations both answered, and on how many of those they agreed.
struct Agreement {
  std::uint64_t both_answered = 0;
  std::uint64_t alike = 0;
};

/// How often a rule or shape was drawn.
struct RuleUse {
  std::string name;
  std::uint64_t cases = 0;
};

/// What deleting the lines that an implementation refused did for its acceptance rate.
struct RepairRate {
  std::size_t member = 0;
  std::uint64_t cases = 0;
  std::uint64_t accepted_before = 0;
  std::uint64_t accepted_after = 0;  ///< Those accepted before, and those repaired.
};

/// What a run's cases cost, and what it saved.
struct Effort {
  /// By member. Each moment of a batch is shared among those that are still answering it.
  std::vector<double> seconds;
  double own_seconds = 0;     ///< The rest of the jobs' time, in which they make cases and vote.
  MemberList followers;       ///< Their seconds are no part of the jobs' time.
  std::uint64_t skipped = 0;  ///< The cases that were drawn again, since they held a known trigger.

  void add(const Effort& more) {
    seconds.resize(std::max(seconds.size(), more.seconds.size()));
    for (std::size_t member = 0; member < more.seconds.size(); ++member) {
      seconds[member] += more.seconds[member];
    }
    own_seconds += more.own_seconds;
    skipped += more.skipped;
    if (!more.followers.empty()) followers = more.followers;
  }
};

/// The run before this one in the store.
struct PreviousRun {
  RunInfo run;
  std::vector<Standing> ranking;         ///< By that run's members.
  std::vector<std::string> not_met_now;  ///< The ids of its findings that this run does not have.
};

/// What a ruling on a class covered in one run.
struct ClassCoverage {
  Ruling ruling;
  std::vector<std::string> findings;  ///< Their ids.
  std::uint64_t cases = 0;
  /// The ids of the cores that it had not covered when it was made, nor in an earlier run.
  std::vector<std::string> new_cores;
};

enum class RankBy : std::uint8_t { outliers, findings };

/// Everything that reports show about one run.
struct Scorecard {
  RunInfo run;
  std::array<std::uint64_t, verdict_kinds> verdicts{};  ///< Cases, by VerdictKind.
  RankBy ranked_by = RankBy::outliers;
  std::vector<Standing> ranking;  ///< Best first.
  /// Firmest first. Those that are `ambiguous` are the questions for the spec; those that a
  /// ruling has settled come last.
  std::vector<Finding> findings;
  /// Rulings of kind `known` whose input no longer diverges.
  std::vector<Ruling> stale;
  std::vector<Kinship> kinships;
  std::vector<std::vector<Agreement>> agreement;  ///< By member and member.
  std::vector<RuleUse> rule_use;                  ///< Of every rule, those never used too.
  std::vector<RepairRate> repairs;
  std::optional<PreviousRun> previous;
  /// Sentences that a reader must see, such as that an implementation was left out. Foreign text.
  std::vector<std::string> notices;
  /// The divergent cases that no experiment traced to a finding, or dismissed.
  std::uint64_t unexplained = 0;
  std::uint64_t unsteered = 0;  ///< The cases that the ranking goes by.
  std::uint64_t vectors = 0;    ///< How many test vectors were run.
  std::vector<ClassCoverage> classes;
  std::vector<Baseline> baselines;
  /// Every finding of this run and the earlier ones, with its state. May be null.
  std::shared_ptr<const Register> history;
  std::uint64_t skipped_by_all = 0;  ///< Cases that were skipped by all who could be reached.
  Effort effort;
  /// The part of `unexplained` that no finding can show, since the followers have yet to vote on
  /// any case like it.
  std::uint64_t awaiting_followers = 0;
  std::vector<Lapse> lapses;  ///< Less those that a ruling excuses.
  /// Those that are, or may be, for the worse under today's rulings. The shortest comes first.
  std::vector<BuildChange> changes;
  std::uint64_t shards_lacking = 0;  ///< Of a merged run: those that are missing or unfinished.
  bool lacks_vectors = false;        ///< Not all of the panel's test vectors were run.

  std::uint64_t count(VerdictKind kind) const { return verdicts[static_cast<std::size_t>(kind)]; }
};

}  // namespace outvote
