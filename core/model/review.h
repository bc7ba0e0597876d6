#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/core_record.h"

namespace outvote {

/// An input that a run asked apart from its campaign, as the panel answered it: that of a ruling, a
/// test vector, or an earlier finding.
struct RuledInput {
  Example example;
  Confirmation confirmation;

  bool operator==(const RuledInput&) const = default;
};

/// How the members of one run did on the panel's test vectors.
struct VectorScores {
  std::uint64_t vectors = 0;
  std::vector<std::uint64_t> passed;  ///< By member. Empty if no vector was run.
};

/// What became of a finding when it was run again on one panel.
struct Replay {
  /// The numbers are stored.
  enum class Outcome : std::uint8_t {
    fixed,
    still_there,
    changed,    ///< Something is still wrong, but not what was.
    unchecked,  ///< Those that it is about skipped it, or were not there.
    withdrawn,  ///< The answer is as it was, but no longer differs from the right one.
  };

  Outcome outcome = Outcome::unchecked;
  std::uint32_t tries = 0;
  bool whole = true;            ///< False if some that the finding is about were left out.
  std::string build;            ///< "NAME=BUILD" if one was swapped in; else empty.
  std::vector<Member> members;  ///< Those that took part, with their versions.
  MemberList concerned;         ///< Those whose answers decided the outcome.
  Example example;              ///< The last try.
};

}  // namespace outvote
