#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/member.h"

namespace outvote {

/// One of `count` equal parts of a campaign, counted from 0.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  auto operator<=>(const Shard&) const = default;
};

/// When a run ends: at whichever limit comes first, counted over all its sittings.
struct Budget {
  std::optional<std::uint64_t> cases;  ///< The total over all shards.
  std::optional<double> seconds;
};

/// What a run was, and how far it got.
struct RunInfo {
  std::string panel_name;
  std::string spec;        ///< May be empty.
  std::string panel_file;  ///< As the user gave it, for the commands that reports print.
  /// Those that took part: without optional ones that could not start, or ones left out by choice.
  std::vector<Member> members;
  bool whole_panel = true;  ///< If false, a command that repeats a vote needs `--only`.
  /// A hash of all that fixes the cases and how answers are compared, but for the seed.
  std::string digest;
  std::uint64_t seed = 0;
  Shard shard;
  bool guided = false;
  std::vector<std::string> avoided;  ///< The rules and shapes that were switched off.
  std::int64_t started = 0;          ///< Seconds since 1970.
  std::uint64_t cases = 0;
  double seconds = 0;
  bool finished = false;  ///< It used up its budget or its inputs, rather than being cut short.
  /// Its cases are a random sample, and the store says how many of them guidance chose.
  bool sampled = false;
  std::vector<std::string> left_out = {};  ///< The optional members that could not start.

  bool operator==(const RunInfo&) const = default;
};

}  // namespace outvote
