#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/inputs/config.h"
#include "core/model/implementation.h"
#include "core/model/member.h"
#include "core/triage/settings.h"
#include "oracle/panel/vectors_config.h"
#include "transports/config.h"
#include "transports/service/config.h"
#include "voting/policy.h"

// From a panel file to running implementations. Given
//
//   [[implementation]]
//   name = "node"
//   pipe = ["node", "adapter.cjs"]
//
// table.h parses the TOML and keeps the line of each value, the readers in sections.h check the
// keys and make a `PanelEntry` with a `PipeConfig`, and live_panel.h starts the program and makes
// the judge. Everything above this folder reads the panel from the `PanelConfig` below.

namespace outvote {

class Table;

/// One `[[implementation]]`, with the defaults filled in.
struct PanelEntry {
  Member member;
  TransportConfig transport;
  bool optional = false;        ///< If it cannot start, it is left out with a notice.
  bool follows = false;         ///< A campaign does not wait for it.
  std::uint32_t instances = 1;  ///< How many of its processes may work at once.
  /// A regex whose group is a line that it refuses. Empty if its refusals are not repaired.
  std::string repair;
  std::vector<ServiceConfig> needs;
  /// Its version, or a command that prints it. Either takes the place of its reply to `init`.
  std::string version;
  Arguments version_command;
  /// If it runs inside this process. `transport` then holds only its name.
  std::shared_ptr<Launcher> launcher;
  bool gives_coverage = false;
  std::optional<TransportConfig> coverage_build = {};  ///< Nothing if its own build is asked.
  std::filesystem::path test_template = {};            ///< Absolute. Empty if it has none.
};

/// One `[[generator]]`.
struct GeneratorEntry {
  TransportConfig transport;
  std::uint32_t weight = 1;
  std::string part;  ///< The one that it makes, if cases have parts.
};

/// The section `[reduce]`.
struct ReduceConfig {
  TriageSettings settings;  ///< Without its validator.
  std::optional<TransportConfig> validity;
};

/// A panel's own form for the reproducer in each finding's folder.
struct ReproducerConfig {
  std::filesystem::path template_file;  ///< Absolute. Empty for the default.
  std::string file_name;
};

/// What a panel file says. Paths in `inputs` are absolute.
struct PanelConfig {
  std::filesystem::path file;    ///< As the user gave it.
  std::filesystem::path folder;  ///< Absolute.
  std::string name;
  std::string spec;  ///< May be empty.
  InputsConfig inputs;
  std::vector<Bytes> seeds;  ///< Given in code, beside the corpus.
  std::vector<GeneratorEntry> generators;
  std::vector<std::filesystem::path> bench;  ///< The files and folders to time; absolute.
  std::filesystem::path rulings;  ///< The file, which need not exist. Relative as `file` is.
  ReduceConfig reduce;
  VectorsConfig vectors;
  ReproducerConfig reproducer;
  ComparePolicy compare;
  Fraction majority;
  GrammarRole grammar_role = GrammarRole::advise;
  bool hide_names = false;
  std::optional<std::string> reference;     ///< The name of an implementation.
  std::vector<PanelEntry> implementations;  ///< At least one.
  bool whole = true;                        ///< If false, some were left out by choice.
};

/// Throws an Error of the form "FILE:LINE: cause" for the first thing that is wrong. Starts no
/// program, and does not look for any.
PanelConfig load_panel(const std::filesystem::path& file);

/// As `load_panel`, for the content of `file`. `built` come after its own implementations.
PanelConfig read_panel(const Table& root, const std::filesystem::path& file,
                       std::vector<PanelEntry> built);

/// Drops all implementations but those named, which keep the panel's order. The reference keeps its
/// name, even if it is dropped. No names keeps all. Throws an Error for an unknown name.
void keep_only(PanelConfig& panel, const std::vector<std::string>& names);

/// Throws an Error, which starts with `flag`, unless the panel has that team.
void check_team(const PanelConfig& panel, std::string_view flag, const std::string& team);

/// The policy for those `members` that take part, and those named in `left_out`, which could not
/// start. With the reference among neither, it is a plain vote.
VotePolicy vote_policy(const PanelConfig& panel, const std::vector<Member>& members,
                       const std::vector<std::string>& left_out = {});

}  // namespace outvote
