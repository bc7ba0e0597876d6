#pragma once

#include <map>

#include "core/model/judge.h"
#include "core/model/scorecard.h"
#include "voting/scoring/shares.h"

namespace outvote {

/// Fills in a scorecard's counts: the verdicts, the agreement matrix, the standings in the panel's
/// order, and the cases of its findings. These must be final, and stay in place while this lives.
class Counter {
 public:
  /// `aliases` gives, for the id of a cause that no finding shows, that of one which stands for it.
  Counter(Scorecard& card, const Judge& judge,
          const std::multimap<std::string, std::string>& aliases);

  /// Counts the votes as they were cast, but for `dismissed` of them, which are inconclusive.
  void count_votes(const Tally& tally, std::uint64_t dismissed);
  /// Charges each member once for these cases, if a finding that they were traced to blames it.
  /// Returns those that it charged.
  MemberList charge(const Share& share);
  /// Comes last. A finding that has no cause counts for the cases that it came with.
  void count_findings();

 private:
  void charge(std::size_t member, std::uint64_t cases, bool strong);

  Scorecard& card_;
  const Judge& judge_;
  std::multimap<std::string, Finding*> by_cause_;
};

}  // namespace outvote
