#pragma once

#include <filesystem>
#include <optional>
#include <outvote/results.hpp>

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
  Panel load() const;
  /// As `load`, for commands that work on a stored run: with no `--panel` and no outvote.toml
  /// here, it takes the panel that the run recorded.
  PanelChooser panel_chooser() const;
};

}  // namespace outvote
