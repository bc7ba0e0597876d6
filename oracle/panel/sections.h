#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oracle/panel/panel_config.h"
#include "oracle/panel/table.h"

namespace outvote {

// The readers of a panel file's larger parts, each in a file that also lists the part's keys.
// `folder` is the panel file's. Each throws an Error of the form "FILE:LINE: cause".

InputsConfig read_inputs(const Table& section, const std::filesystem::path& folder);

std::vector<GeneratorEntry> read_generators(const Table& root, const std::vector<PartConfig>& parts,
                                            const std::filesystem::path& folder);

ComparePolicy read_compare(const Table& section);

VectorsConfig read_vectors(const Table& section, const std::filesystem::path& folder);

/// Those that `root` declares, then those of the files that it includes.
std::vector<PanelEntry> read_implementations(const Table& root, const std::filesystem::path& file,
                                             const std::filesystem::path& folder);

/// The defaults of a file: its own `[defaults]` laid over the `inherited` ones.
Table read_defaults(const Table& section, const Table& inherited,
                    const std::filesystem::path& folder);

PanelEntry read_implementation(const Table& own, const Table& defaults,
                               const std::filesystem::path& folder);

/// The name of an implementation's preset, or nothing. `table` is `own` with `defaults`; default
/// `options` that are not meant for this preset are taken out of it.
std::string read_preset(const Table& own, const Table& defaults, const std::string& transport,
                        Table& table);

/// Sets and checks `config.options`, once the rest of `config` is filled in.
void read_preset_options(const Table& table, TransportConfig& config);

/// `[compare]` with the `as` that the presets call for. Throws if theirs and the panel's clash.
/// Tells the implementations what it needs of them.
ComparePolicy read_compare_for(const Table& section, std::vector<PanelEntry>& implementations);

/// Adds the literal values to `env`, and those that are passed by name to `secret_env`.
void read_env(const Table& variables, std::map<std::string, std::string>& env,
              std::vector<SecretVariable>& secret_env);

/// Reads one `[[service]]` and appends it.
void add_service(const Table& table, const std::filesystem::path& folder,
                 std::vector<ServiceConfig>& services);

/// Gives `entry` the services with these `names`, and checks the placeholders that it uses.
void read_needs(const std::vector<Setting>& names, const std::vector<ServiceConfig>& services,
                PanelEntry& entry);

/// The keys that say how a process is run, whatever the transport is.
TransportConfig read_process_keys(const Table& table, const std::filesystem::path& folder);

/// One way to attach an implementation.
struct TransportReader {
  std::string key;                   ///< The key that chooses it, such as "pipe".
  std::vector<std::string> options;  ///< The keys that apply to it and not to every transport.
  /// Sets `config.kind`. The rest of `config` is filled in by then.
  void (*read)(const Table& table, TransportConfig& config);
};

const std::vector<TransportReader>& transport_readers();

std::vector<std::string> names_of(const std::vector<PanelEntry>& implementations);

}  // namespace outvote
