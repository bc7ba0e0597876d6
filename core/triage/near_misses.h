#pragma once

#include "core/reduce/tokens.h"
#include "core/triage/healing.h"

namespace outvote {

/// The smallest changes that make a pair agree on a case. A reduction carries them along, so that
/// it cannot slide from the case's own fault into one that is easier to reach.
///
/// Say a parser accepts `a=+1;` for its plus sign, and any line without its semicolon. Deleting the
/// `+` makes the pair agree. The step to `a=+1` keeps the parser accepting, but the same deletion
/// now gives `a=1`, on which the pair still differs. So that step has brought in another fault.
class NearMisses {
 public:
  /// None, so that every step is allowed.
  NearMisses() = default;

  /// Tries to delete and to replace each node and character. There are none if the case holds two
  /// faults. `answers` are the pair's.
  NearMisses(Experiments& experiments, const Split& split, const Example& answers);

  bool empty() const { return repairs_.empty(); }

  /// Those that are left after a step from `before` to `after`. Nothing if the pair differs on one
  /// of them now.
  std::optional<NearMisses> carried(Experiments& experiments, const InputTree& before,
                                    const Split& after) const;

 private:
  struct Repair {
    std::size_t branch = 0;
    Range range;
    Bytes with;
  };

  std::vector<Repair> repairs_;
};

/// The inputs of some that are no sequence, evenly spread and in their order. Of large ones it
/// takes fewer.
std::vector<Bytes> some_inputs_of(std::span<const Case> cases, std::size_t most);

/// Cases that differ from this one by a small change, and on which the pair agrees.
std::vector<Case> cures_near(Experiments& experiments, const Split& split);

/// Whether a step takes out a part that matters, since another in its place cures the case. A
/// parser that refuses `0e-0` but takes `0e+0` does not refuse it for whatever makes it refuse
/// `0e0`. And
/// `(2 % 3)` must not become `-7` if `2` cures the case and leaves the right answer as it was.
/// `answers` are the pair's to `before`.
bool loses_needed_part(Experiments& experiments, const Split& before, const Example& answers,
                       const InputTree& after);

}  // namespace outvote
