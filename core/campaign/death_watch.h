#pragma once

#include <memory>
#include <vector>

#include "core/campaign/comparer.h"

namespace outvote {

/// A death that no answer shows, with the cases that may have caused it.
struct SuspectDeath {
  std::size_t member = 0;
  UnexplainedDeath death;
  std::span<const Case> suspects;
};

/// The deaths of `who` in the batch of `cases` that `runner` has just been asked.
std::vector<SuspectDeath> deaths_in(const PanelRunner& runner, const MemberList& who,
                                    std::span<const Case> cases);

/// For a batch that was stopped long after it should have ended: a timeout that was cut short, for
/// each member that had not answered all of `cases`.
std::vector<SuspectDeath> stuck_in(const PanelRunner& runner, std::span<const Case> cases);

/// For a death whose inquiry the end of the run cut short. Asks its suspects again until `stop`,
/// and changes its sequel if they are all answered. The runner loses its answers.
void look_again(PanelRunner& runner, const std::atomic<bool>& stop, SuspectDeath& suspect);

/// Nothing if the machine accounts for the death: it was a kill from outside, or a timeout that a
/// retry cleared.
std::optional<Lapse> lapse_of(const SuspectDeath& suspect, const Judge& judge, std::size_t members);

}  // namespace outvote
