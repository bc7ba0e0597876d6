#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/model/record.h"

// What a gate goes by, beside the findings. These are facts about single cases, so they hold
// whether or not triage got to them.

namespace outvote {

/// Something that a member did, or was never asked to do, and that no vote on a core shows.
struct Lapse {
  /// The numbers are stored.
  enum class Kind : std::uint8_t {
    wrong,          ///< It differed from the others, and not when it was asked again.
    worse,          ///< It did worse than the other of its two builds, but seldom or never again.
    died,           ///< It died by itself, and not when the same cases ran again.
    cut_short,      ///< It failed or was stuck, and could not be asked again.
    died_with_all,  ///< Nobody answered, so no vote charges the crash.
    // These two are worked out when a run is scored.
    unexplained,  ///< Triage has not accounted for its symptom.
    not_asked,    ///< It follows, and has yet to get a case that it must have.
  };

  Kind kind = Kind::wrong;
  std::size_t member = 0;
  /// The first such case. It may hold only that member's answer, and for `unexplained` none.
  Example example;
  std::uint64_t cases = 1;
  bool of_baseline = false;  ///< It was the member's earlier build that did it.
  /// Of a case that the run has yet to count. Counting it takes the lapse back.
  std::optional<std::uint64_t> number = {};
  // These are worked out when a run is scored.
  Symptom symptom = {};    ///< For `unexplained`.
  bool is_own = true;      ///< False if the vote is split, so that it may as well be another's.
  bool is_listed = false;  ///< A finding of the member's, or a `known` ruling, accounts for it.
  bool is_old = false;     ///< For `unexplained`: an earlier run explained that symptom.
};

/// An earlier build of a member, which the run was compared with.
struct Baseline {
  std::size_t member = 0;
  std::string build;  ///< As the user named it.
  std::string version;
  std::uint64_t compared = 0;  ///< The member's cases that are known to be alike, or were weighed.
  std::uint64_t unexamined = 0;  ///< The changes for the worse that there was no room to keep.
  /// It has been compared on the ruled inputs, the test vectors and the cores too.
  bool is_closed = false;
};

/// A case that a member answers otherwise than its baseline.
struct BuildChange {
  std::size_t member = 0;
  Example example;  ///< With today's build. A sequence ends at the step on which the two differ.
  Answer baseline;
  /// The vote with the baseline in the member's place. Empty in store format 4 and earlier.
  Signature before;
  /// It was for the worse, in fresh processes of both builds too.
  bool confirmed = false;
};

/// What some cases add to the evidence.
struct Evidence {
  std::vector<Lapse> lapses;
  std::vector<BuildChange> changes;                 ///< Those that are, or may be, for the worse.
  std::map<std::size_t, std::uint64_t> unexamined;  ///< By member, as in `Baseline`.
};

/// A case that not all members answered alike. A baseline that comes later is asked about these.
struct ContestedCase {
  std::uint64_t number = 0;  ///< In the campaign.
  Case subject;
};

}  // namespace outvote
