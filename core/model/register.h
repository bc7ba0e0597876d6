#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/finding.h"
#include "core/model/run_info.h"

// The register: every confirmed finding that the runs of one panel have had, and what became of it.
// Implementations are named here, since their indices differ from run to run. A run is named by its
// index in `Register::runs`.

namespace outvote {

/// The state of a finding, or of one implementation's part in it.
enum class FindingState : std::uint8_t {
  open,
  back,       ///< Open again, after it was fixed.
  ruled,      ///< Ruled known, or settled by a ruling.
  fixed,      ///< The answer has changed to the right one.
  withdrawn,  ///< No longer blamed, though not fixed: the vote changed, or it left the panel.
};

constexpr bool is_open(FindingState state) {
  return state == FindingState::open || state == FindingState::back;
}

/// One implementation's part in a finding.
struct Involvement {
  std::string name;
  std::string team;
  FindingState state = FindingState::open;
  std::size_t since = 0;  ///< The run in which it came to that state.
  std::string version;    ///< The implementation's at that time.
};

/// A core, as the last run that had it showed it.
struct PastCore {
  Finding core;
  std::size_t run = 0;
};

struct RegisterEntry {
  Finding finding;  ///< As `last_run` showed it, with its counts if that is the latest.
  std::size_t first_run = 0;
  std::size_t last_run = 0;  ///< The last that listed it.
  FindingState state = FindingState::open;
  std::vector<Involvement> parts;  ///< None for a question that never blamed anybody.
  std::vector<PastCore> unasked;   ///< Further cores, which no run has asked since it had them.
};

/// Something that a run, or a replay after it, showed about a finding.
struct RegisterEvent {
  enum class Kind : std::uint8_t { found, fixed, back };

  Kind kind = Kind::found;
  std::string finding;
  std::vector<std::string> names;  ///< Whose part it is about. None for a question.
};

constexpr std::string_view to_string(RegisterEvent::Kind kind) {
  if (kind == RegisterEvent::Kind::found) return "found";
  return kind == RegisterEvent::Kind::fixed ? "fixed" : "back";
}

struct RegisteredRun {
  std::size_t number = 0;  ///< Among the store's runs, from 1.
  RunInfo info;
  std::vector<RegisterEvent> events;
  /// The ids of the findings that were open at its end.
  std::map<std::string, std::set<std::string>> open_by_team;
};

struct Register {
  std::vector<RegisteredRun> runs;               ///< Oldest first.
  std::map<std::string, RegisterEntry> entries;  ///< By id.

  /// Whether the latest run has the finding.
  bool is_current(const RegisterEntry& entry) const { return entry.last_run + 1 == runs.size(); }
};

}  // namespace outvote
