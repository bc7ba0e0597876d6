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

/// A divergent case that was kept with its raw answers.
struct Sample {
  Example example;
  std::uint64_t index = 0;  ///< Its number in the campaign.
  double seconds = 0;       ///< When it was met.
};

/// How well an input fits a trigger, before any experiment. The numbers are stored.
enum class Match : std::uint8_t {
  none,
  loose,  ///< It holds what matters most in the trigger, but perhaps not the rest.
  firm,
};

/// The answers of `members` to a case go back to one cause.
struct Charge {
  std::string core;  ///< Its id.
  MemberList members;

  auto operator<=>(const Charge&) const = default;
};

/// What experiments showed about a divergent case.
struct Explanation {
  /// The numbers are stored.
  enum class Outcome : std::uint8_t { traced, invalid, not_repeated, unexplained };

  Outcome outcome = Outcome::traced;
  std::vector<Charge> charges;  ///< An unexplained case has some if a part of it was explained.

  auto operator<=>(const Explanation&) const = default;
};

/// Divergent cases that look alike before they are examined, so that some can stand for the rest.
struct Stratum {
  Signature signature;
  Match match = Match::none;  ///< With the triggers that were known by then.
  bool steered = false;       ///< They are no fair sample, so they are unlike the rest.

  auto operator<=>(const Stratum&) const = default;
};

/// The cases of one stratum that have one explanation.
struct Trace {
  Stratum stratum;
  Explanation explanation;
  std::uint64_t examined = 0;
  std::uint64_t cases = 0;  ///< The examined ones, and those that they were picked to stand for.
};

/// How many cases of one signature were put down to something, by each of two methods.
struct Evidence {
  std::uint64_t traced = 0;    ///< They hold the smallest input of a known cause.
  std::uint64_t examined = 0;  ///< They were reduced. A sample of those that were not traced.
};

/// What triage made of the cases of one signature, in sum. It is all that store format 1 has, and
/// scoring turns to it for the cases that are in no trace and do not wait.
struct Attribution {
  Evidence total;
  std::map<std::string, Evidence> by_cause;  ///< A case with two causes counts for both.
  // Of the examined cases, those that have no cause.
  std::uint64_t invalid = 0;
  std::uint64_t not_repeated = 0;
  /// The effort that has gone into this signature since it last gave a new cause.
  double dry = 0;
};

/// What the store holds about one run: facts, with no verdict in them.
struct RunRecord {
  RunInfo run;
  std::vector<Tally> tallies;
  std::vector<Sample> samples;     ///< The shortest of each signature.
  std::vector<CoreRecord> causes;  ///< The cores that triage has found.
  std::map<Signature, Attribution> attributions;
  std::vector<std::string> notices;
  std::vector<Trace> traces;
  std::map<Stratum, std::uint64_t> waiting;  ///< The cases that no trace stands for yet.
  /// By the id of a core: the ids of earlier findings whose inputs were traced to it.
  std::multimap<std::string, std::string> former_ids;
  /// Of a run in store format 1: the findings that its reports listed.
  std::set<std::string> listed;
  /// By the id of a core: the findings that had it, or its input, before this run.
  std::multimap<std::string, std::string> filings;
};

}  // namespace outvote
