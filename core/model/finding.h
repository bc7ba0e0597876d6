#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/cause.h"
#include "core/model/example.h"
#include "core/model/judge.h"
#include "core/model/ruling.h"
#include "core/model/verdict.h"

namespace outvote {

/// An example with its verdict.
struct Vote {
  Example example;
  Verdict verdict;
  /// Per member: how its answer differs from the winning camp's, or from the first camp's if
  /// none won. Empty for those that agree with that camp, skipped or were absent.
  std::vector<std::vector<Difference>> differences;
};

/// Applies `verdict`, which need not be the judge's own, to `example`.
Vote make_vote(const Judge& judge, Example example, Verdict verdict);

/// How a finding stands to the earlier runs in the store.
enum class Novelty : std::uint8_t {
  fresh,  ///< "new": no earlier run had it.
  known,  ///< It was there when last looked for.
  back,   ///< "back again": an earlier run had it, and it had been seen to be fixed since.
};

/// The cases that have one cause.
struct Finding {
  std::string id;  ///< Lower-case hex digits.
  /// On the smallest input, with any ruling applied. A ruling can leave a verdict that is not
  /// open, or one with outliers and no winner, if nobody gives the right answer.
  Vote vote;
  Example original;  ///< As the campaign met it.
  /// The campaign's cases that show it in all whom it blames; a case that trips two causes counts
  /// for both. 0 if it was met only in triage.
  std::uint64_t cases = 0;
  bool estimated = false;  ///< `cases` is apportioned from a sample.
  Confirmation confirmation;
  bool minimal = false;  ///< Reduction came to its end.
  Description description;
  double first_seen = 0;  ///< Seconds into the run.
  Novelty novelty = Novelty::fresh;
  std::optional<Ruling> ruling;
  std::optional<Trigger> trigger;
  /// The id of the cause that it shows. Empty if it has none, as for a ruled input.
  std::string core;
  MemberList set_aside;           ///< As in `Cause`.
  std::vector<Finding> variants;  ///< Its further cores. They have no variants or cases themselves.
  /// By member: the cases in which its answer was traced to this finding. May be empty.
  std::vector<std::uint64_t> cases_by_member;
  /// The ids under which earlier runs or rulings know it.
  std::vector<std::string> former_ids;

  std::uint64_t cases_of(std::size_t member) const {
    return member < cases_by_member.size() ? cases_by_member[member] : cases;
  }
  bool flaky() const { return confirmation.stability == Stability::flaky; }
  /// Whether it fails a run.
  bool stands() const {
    return vote.verdict.open() && !(ruling && ruling->kind == Ruling::Kind::known);
  }
};

}  // namespace outvote
