#pragma once

#include <filesystem>
#include <optional>

#include "cli/flags.h"
#include "oracle/panel/panel_config.h"

namespace outvote {

/// The flags that several commands share. Each command declares those that apply to it.
struct CommonFlags {
  std::optional<std::filesystem::path> panel_file;
  std::filesystem::path out = "outvote-out";
  std::vector<std::string> only;

  void declare_panel(Flags& flags);
  void declare_out(Flags& flags);
  void declare_only(Flags& flags);

  /// The panel, cut down to `--only`.
  PanelConfig load() const;
  /// As `load`, for commands that work on a stored run: with no `--panel` and no outvote.toml
  /// here, it is the panel at `stored_path`.
  PanelConfig load_or(const std::filesystem::path& stored_path) const;
};

/// Throws an Error, which starts with `flag`, unless the panel has that team.
void check_team(const PanelConfig& panel, std::string_view flag, const std::string& team);

}  // namespace outvote
