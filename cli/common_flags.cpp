#include "cli/common_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "reports/text/lists.h"
#include "transports/secret_variables.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view default_panel_file = "outvote.toml";

}  // namespace

void CommonFlags::declare_panel(Flags& flags) {
  flags.add("--panel", "FILE", "The panel file (default: outvote.toml)", store_in(panel_file));
}

void CommonFlags::declare_out(Flags& flags) {
  flags.add("--out", "DIR", "Where the store and the reports are (default: outvote-out)",
            store_in(out));
}

void CommonFlags::declare_only(Flags& flags) {
  flags.add("--only", "A,B", "Use only these implementations", append_items_to(only),
            Flags::Count::any);
}

PanelConfig CommonFlags::load() const {
  if (std::error_code ignored; !panel_file && !fs::exists(default_panel_file, ignored)) {
    throw Error("there is no outvote.toml here; name a panel file with --panel");
  }
  PanelConfig panel = load_panel(panel_file.value_or(default_panel_file));
  // Even if nothing is started: reports hold parts of the panel, and rulings meet masked answers.
  for (const PanelEntry& entry : panel.implementations) {
    keep_secrets_of(entry.transport);
    for (const ServiceConfig& need : entry.needs) keep_secrets_of(need.env, need.secret_env);
  }
  keep_only(panel, only);
  return panel;
}

PanelConfig CommonFlags::load_or(const fs::path& stored_path) const {
  CommonFlags flags = *this;
  std::error_code ignored;
  if (!panel_file && !fs::exists(default_panel_file, ignored) && fs::exists(stored_path, ignored)) {
    flags.panel_file = stored_path;
  }
  return flags.load();
}

void check_team(const PanelConfig& panel, std::string_view flag, const std::string& team) {
  std::vector<std::string> teams;
  for (const PanelEntry& entry : panel.implementations) {
    if (entry.member.team == team) return;
    if (std::ranges::count(teams, entry.member.team) == 0) teams.push_back(entry.member.team);
  }
  throw Error(fmt::format("{}: there is no team '{}'; the teams are {}", flag, team,
                          word_list(teams, teams.size()).plain()));
}

}  // namespace outvote
