#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/model/core_record.h"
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

/// An earlier build of a member does better on a core than the member does now.
struct Regression {
  std::size_t member = 0;
  Answer baseline;  ///< What the earlier build answers.
};

/// The evidence that a variant belongs to its finding.
enum class JoinedBy : std::uint8_t {
  repair,   ///< What cures another core cures it, or it reduces to that core and is like it.
  reason,   ///< The answers give the same telling reason.
  suspect,  ///< The same branches of the code go with both.
  person,
};

std::string_view to_string(JoinedBy evidence);

/// One bug of one implementation, or one question for the spec: the cores that have that cause,
/// with their cases. It is shown by one of them; the others are its variants.
struct Finding {
  std::string id;  ///< Lower-case hex digits.
  /// Whose bug it is. Nothing for a question, a dispute, or what a ruling has settled. The verdict
  /// may blame others on the same input too, and they have findings of their own.
  std::optional<std::size_t> implementation;
  std::string reason;  ///< What the answers say of it, for people. Foreign text; may be empty.
  JoinedBy joined_by = JoinedBy::repair;  ///< Of a variant.
  std::vector<Suspect> suspects;          ///< In its implementation's code, the likeliest first.
  /// On the smallest input, with any ruling applied. A ruling can leave a verdict that is not
  /// open, or one with outliers and no winner, if nobody gives the right answer.
  Vote vote;
  Example original;  ///< As the campaign met it.
  /// The campaign's cases that are charged to its implementation for it, or that raise the
  /// question. A case counts for one finding of each implementation. 0 if it was met only in
  /// triage.
  std::uint64_t cases = 0;
  bool estimated = false;  ///< `cases` is apportioned from a sample.
  Confirmation confirmation;
  bool minimal = false;  ///< Reduction came to its end.
  Description description;
  double first_seen = 0;  ///< Seconds into the run.
  Novelty novelty = Novelty::fresh;
  std::optional<Ruling> ruling;
  std::optional<Trigger> trigger;
  /// The id of the core that it shows. Empty if it has none, as for a ruled input.
  std::string core;
  MemberList set_aside;           ///< As in `CoreRecord`.
  std::vector<Finding> variants;  ///< Its further cores. They have no variants or cases themselves.
  /// The ids under which earlier runs or rulings know it.
  std::vector<std::string> former_ids;
  /// The id of the finding that grouping put its core in. A ruling may have taken it out since.
  std::string group;
  MemberList known_for;  ///< Those of the outliers whose part in it is ruled known.
  MemberList excused;    ///< Those of `set_aside` whom a ruling lets abstain.
  std::map<std::size_t, Ruling> rulings_for;  ///< The ruling for each member in those two lists.
  /// The rulings on classes that cover its core, as indices into `Scorecard::classes`.
  std::vector<std::size_t> classes;
  std::string vector;                   ///< The name of the test vector on its input. May be empty.
  std::vector<Answer> vector_answers;   ///< What that vector expects. None if any value will do.
  MemberList vector_failures;           ///< Those that do not answer as that vector says.
  std::vector<Regression> regressions;  ///< On its core.
  std::vector<std::string> key_rules;   ///< The few of `description.rules` that tell most.
  Bytes body;  ///< Of a program from shapes: its input without prologue and epilogue. Else empty.

  bool flaky() const { return confirmation.stability == Stability::flaky; }
  /// Whether it fails a run.
  bool stands() const {
    return vote.verdict.open() && !(ruling && ruling->kind == Ruling::Kind::known);
  }
};

}  // namespace outvote
