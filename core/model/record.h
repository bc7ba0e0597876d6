#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/core_record.h"
#include "core/model/example.h"
#include "core/model/run_info.h"

namespace outvote {

/// How many cases of a run had one signature. Exact.
struct Tally {
  Signature signature;
  std::uint64_t cases = 0;
  std::uint64_t steered = 0;  ///< The part of `cases` that the ranking leaves out.

  bool operator==(const Tally&) const = default;
};

/// How one member's answer to a case differs from that of the camp it is held against, and why.
/// Each divergent case is counted under a symptom for each member outside that camp.
struct Symptom {
  std::size_t member = 0;
  bool outvoted = false;  ///< The vote blames it, rather than being split.
  Status own = Status::absent;
  Status other = Status::absent;
  /// Whose words `reason` is: one that refuses what the member accepts, or else the member's own.
  std::size_t speaker = 0;
  std::string reason;  ///< As core/findings/symptom.h makes it. Foreign text.

  auto operator<=>(const Symptom&) const = default;
};

/// How many cases of one signature had one symptom. Exact.
struct SymptomTally {
  Symptom symptom;
  Tally tally;
};

/// The first case of a symptom, with its raw answers.
struct Sample {
  Symptom symptom;
  Example example;
  double seconds = 0;  ///< When it was met.
};

/// What experiments showed about one symptom of one case.
struct Explanation {
  /// The numbers are stored.
  enum class Outcome : std::uint8_t { traced, invalid, not_repeated, unexplained };

  Outcome outcome = Outcome::traced;
  /// Their ids. If the vote was a coincidence, they are the cores of other members.
  std::vector<std::string> cores;

  auto operator<=>(const Explanation&) const = default;
};

/// The cases of one symptom that were found to have one explanation.
struct Trace {
  Symptom symptom;
  Explanation explanation;
  std::uint64_t examined = 0;
  /// The same, but in a run of store format 4 or earlier, which added those that they stood for.
  std::uint64_t cases = 0;
};

/// Another id that leads to a core: that of an earlier finding, a ruling or a test vector whose
/// input was traced to it.
struct Alias {
  std::string core;
  std::string id;
  bool kept = false;  ///< It was the id of this very finding, which goes on under it.

  auto operator<=>(const Alias&) const = default;
};

/// By member and reason: how often it refused a case without being outvoted, in a sample of the
/// cases. A reason that it gave only when outvoted has the count 0.
using Refusals = std::map<std::pair<std::size_t, std::string>, std::uint64_t>;

/// What the store holds about one run: facts, with no verdict in them.
struct RunRecord {
  RunInfo run;
  std::vector<Tally> tallies;
  std::vector<SymptomTally> symptoms;
  std::vector<Sample> samples;
  std::vector<CoreRecord> cores;
  std::vector<Trace> traces;
  std::set<Alias> aliases;
  Refusals refusals;
  std::vector<std::string> notices;  ///< One that is about a member starts with its name.
};

}  // namespace outvote
