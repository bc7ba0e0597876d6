#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/example.h"
#include "core/model/generator.h"
#include "core/model/listing.h"
#include "core/model/member.h"

namespace outvote {

/// What became of a divergence when it was run again in fresh processes. The numbers are stored.
enum class Stability : std::uint8_t {
  repeatable,
  flaky,        ///< Some implementation gives differing answers to the same input.
  stateful,     ///< It needs earlier cases, which the smallest input holds as its first steps.
  unconfirmed,  ///< The run ended before it could be run again.
};

std::string_view to_string(Stability stability);

struct Confirmation {
  Stability stability = Stability::unconfirmed;
  std::uint32_t tries = 0;
  std::uint32_t failures = 0;  ///< The tries in which it diverged.
  MemberList inconsistent;     ///< If flaky or stateful: those that disagree with themselves.

  /// Whether one try tells if an input has its fault, although the wrong answer itself may vary.
  bool shows_at_once() const {
    return inconsistent.empty() || (stability == Stability::flaky && failures == tries);
  }

  bool operator==(const Confirmation&) const = default;
};

/// What it takes to bring a divergence about, as experiments on its smallest input showed it.
struct Trigger {
  /// The smallest input, with holes such as `<any Int>` where it may vary. Foreign text.
  std::string text;
  /// What it comes to without its free parts, and how the answers differ. Cores of one owner with
  /// one place are one finding. Empty if the input is not fully reduced.
  Bytes place;
  Bytes pattern;                     ///< What triage knows it by in other inputs.
  std::optional<Example> near_miss;  ///< An input like the smallest, on which all agree.

  bool operator==(const Trigger&) const = default;
};

/// Inputs that are much like a core, and that triage ran.
struct Neighbourhood {
  std::vector<Bytes> failing;  ///< They have its symptom.
  std::vector<Bytes> passing;  ///< Its owner answers them rightly. The closest come first.

  bool operator==(const Neighbourhood&) const = default;
};

/// A place in a member's code that goes with a fault. Its texts are foreign.
struct Suspect {
  std::string file;  ///< From its package on.
  std::uint32_t line = 0;
  std::string function;             ///< May be empty.
  std::vector<std::string> source;  ///< A few lines around it. None if they could not be read.
  std::uint32_t source_line = 0;    ///< The number of the first of those.

  bool operator==(const Suspect&) const = default;
};

/// What goes with a core's fault in one member's code.
struct Footprint {
  std::string member;
  /// The hash of each branch that the core takes and most passing inputs do not, in ascending
  /// order, with how well it predicts the fault. The squares of the weights add up to 1.
  std::vector<std::pair<std::uint64_t, float>> weights;

  bool operator==(const Footprint&) const = default;
};

/// What the coverage of a core's owner shows.
struct Location {
  std::vector<Suspect> suspects;      ///< The likeliest first. None if the evidence is poor.
  std::vector<Footprint> footprints;  ///< In its owner, and in a sound member if there is one.

  bool operator==(const Location&) const = default;
};

/// A core, which is a smallest divergent input, with what triage found out about it: facts, with
/// no verdict in them.
struct CoreRecord {
  std::string id;  ///< Lower-case hex digits, from its owner and its input.
  Example smallest;
  Example original;  ///< As it was met.
  Confirmation confirmation;
  bool minimal = false;     ///< Reduction came to its end, rather than to that of its budget.
  Description description;  ///< Of the smallest input.
  double first_seen = 0;    ///< Seconds into the run.
  /// A core that has none is a finding by itself, under its own id.
  std::optional<Trigger> trigger;
  /// Those whose answer to the smallest input is due to another fault. They cast no vote on it.
  MemberList set_aside;
  /// The member whose fault it was found as. Nothing if the vote on it blamed nobody.
  std::optional<std::size_t> owner;
  /// The ids of the cores whose repairs cure it, or that its own repairs cure.
  std::vector<std::string> cured_with;
  /// It is of store format 4 or earlier, where all who dissented on a core shared it.
  bool shared = false;
  Neighbourhood neighbourhood;
  std::optional<Location> location;  ///< Nothing until its owner has given its coverage.
  Listings listings;                 ///< What lies behind its answers. Empty for most panels.

  bool operator==(const CoreRecord&) const = default;
};

}  // namespace outvote
