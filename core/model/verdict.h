#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/member.h"

namespace outvote {

enum class VerdictKind : std::uint8_t { agree, outlier, ambiguous, disputed, inconclusive };
inline constexpr std::size_t verdict_kinds = 5;

/// `none` unless the verdict is `outlier`.
enum class Confidence : std::uint8_t { none, weak, strong };

/// What the blame rests on.
enum class Basis : std::uint8_t {
  none,
  majority,       ///< A clear majority on the whole answer.
  fields,         ///< A clear majority on each differing field.
  reference,      ///< The panel's reference.
  failures,       ///< Crashes or timeouts; those that answered agree.
  ruling,         ///< A person's decision.
  inconsistency,  ///< The outliers disagree with themselves.
  vector,         ///< One of the panel's test vectors.
  grammar,        ///< The panel's grammar forbids the input.
};

std::string_view to_string(VerdictKind kind);
std::string_view to_string(Confidence confidence);
std::string_view to_string(Basis basis);

/// Those that gave equal answers.
struct Camp {
  MemberList members;
  double votes = 0;  ///< For display: the vote itself is counted exactly.

  bool operator==(const Camp&) const = default;
};

struct Verdict {
  VerdictKind kind = VerdictKind::inconclusive;
  Confidence confidence = Confidence::none;
  Basis basis = Basis::none;
  /// Most votes first; ties in the panel's order.
  std::vector<Camp> camps;
  /// The camp held to be right, as an index into `camps`. Not always the first.
  std::optional<std::size_t> winner;
  /// Those blamed. A crash or a timeout can be charged under `ambiguous` and `disputed` too.
  MemberList outliers;
  /// The majority has several voters, all of one team. It wins only against that team's own
  /// members, and against any other the verdict is `disputed`.
  bool single_team = false;
  /// Everybody else agrees against the reference.
  bool doubts_reference = false;
  /// Those that were absent could have changed the verdict, so what they could change is left open.
  bool awaits_absent = false;
  /// The panel's grammar forbids the input, and the panel gives it a say.
  bool outside_grammar = false;
  /// A clear majority contradicts a test vector on this input, so neither is followed.
  bool doubts_vector = false;
  /// In a dispute in which the reference answered: those that answered otherwise.
  MemberList against_reference = {};

  /// Whether a person, a test vector or the grammar has decided, in place of the vote.
  bool ruled() const {
    return basis == Basis::ruling || basis == Basis::vector || basis == Basis::grammar;
  }

  /// Whether it calls for somebody's attention.
  bool open() const { return kind != VerdictKind::agree && kind != VerdictKind::inconclusive; }
  bool blames(std::size_t member) const {
    return std::binary_search(outliers.begin(), outliers.end(), member);
  }

  bool operator==(const Verdict&) const = default;
};

}  // namespace outvote
