#include "cli/common_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"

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

Panel CommonFlags::load() const {
  if (std::error_code ignored; !panel_file && !fs::exists(default_panel_file, ignored)) {
    throw Error("there is no outvote.toml here; name a panel file with --panel");
  }
  return Panel::load(panel_file.value_or(default_panel_file)).only(only);
}

PanelChooser CommonFlags::panel_chooser() const {
  return [flags = *this](const fs::path& recorded) {
    std::error_code ignored;
    const bool has_own = flags.panel_file || fs::exists(default_panel_file, ignored);
    return has_own || !fs::exists(recorded, ignored) ? flags.load()
                                                     : Panel::load(recorded).only(flags.only);
  };
}

}  // namespace outvote
