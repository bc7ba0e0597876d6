#include "oracle/panel/panel_config.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/nearest.h"
#include "oracle/panel/case_form.h"
#include "oracle/panel/sections.h"
#include "transports/command/workspace.h"
#include "transports/presets/presets.h"

namespace outvote {
namespace {

std::vector<std::filesystem::path> read_bench(const Table& section,
                                              const std::filesystem::path& folder) {
  section.allow_only({"inputs"}, "[bench]");
  std::vector<std::filesystem::path> paths;
  for (const Setting& path : section.items("inputs")) paths.push_back(path.existing_path(folder));
  return paths;
}

void check_named_parts(const PanelEntry& entry, const std::vector<PartConfig>& parts) {
  const auto* command = std::get_if<CommandConfig>(&entry.transport.kind);
  if (command == nullptr || parts.empty()) return;
  const Setting place{.key = "command", .origin = entry.transport.origin};
  for (const Arguments& arguments : {command->command, command->compile}) {
    for (const std::string& name : parts_named_by(arguments)) {
      place.check([&] { part_named(name, parts); });
    }
  }
}

bool read_hide_names(const Table& section) {
  section.allow_only({"hide_names"}, "[reports]");
  const Setting* hide = section.find("hide_names");
  return hide != nullptr && hide->boolean();
}

}  // namespace

std::vector<std::string> names_of(const std::vector<PanelEntry>& implementations) {
  std::vector<std::string> names;
  names.reserve(implementations.size());
  for (const PanelEntry& entry : implementations) names.push_back(entry.member.name);
  return names;
}

PanelConfig load_panel(const std::filesystem::path& file) {
  const Table root = Table::read(file);
  root.allow_only(
      {"name", "spec", "include", "inputs", "generator", "compare", "reduce", "rulings", "vectors",
       "reproducer", "vote", "reports", "bench", "defaults", "service", "implementation"},
      "the panel");
  PanelConfig panel;
  panel.file = file;
  panel.folder = std::filesystem::canonical(std::filesystem::absolute(file).parent_path());
  panel.name = panel.folder.has_filename() ? panel.folder.filename().string() : "panel";
  if (const Setting* name = root.find("name")) panel.name = name->label();
  if (const Setting* spec = root.find("spec")) panel.spec = spec->string();
  panel.inputs = read_inputs(root.section("inputs"), panel.folder);
  panel.generators = read_generators(root, panel.inputs.parts, panel.folder);
  panel.bench = read_bench(root.section("bench"), panel.folder);
  const Setting* rulings = root.find("rulings");
  panel.rulings = file.parent_path() / (rulings == nullptr ? "rulings.toml" : rulings->label());
  panel.reduce = read_reduce(root.section("reduce"), panel.folder);
  panel.vectors = read_vectors(root.section("vectors"), file.parent_path());
  panel.reproducer = read_reproducer(root.section("reproducer"), panel.folder);
  panel.implementations = read_implementations(root, file, panel.folder);
  panel.compare = read_compare_for(root.section("compare"), panel.implementations);
  if (panel.implementations.empty()) root.fail("the panel has no [[implementation]]");
  panel.vectors.parts = panel.inputs.parts;
  for (const PanelEntry& entry : panel.implementations) {
    const Preset* preset = find_preset(entry.transport.preset);
    if (preset != nullptr && !preset->suite.empty()) panel.vectors.suite = preset->suite;
    check_named_parts(entry, panel.inputs.parts);
  }
  read_vote(root.section("vote"), panel);
  panel.hide_names = read_hide_names(root.section("reports"));
  return panel;
}

void keep_only(PanelConfig& panel, const std::vector<std::string>& names) {
  if (names.empty()) return;
  const std::vector<std::string> known = names_of(panel.implementations);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw Error(fmt::format(R"(--only: {} has no implementation "{}"; the nearest is "{}")",
                            panel.file.string(), name, nearest(name, known)));
  }
  std::erase_if(panel.implementations, [&](const PanelEntry& entry) {
    return std::ranges::count(names, entry.member.name) == 0;
  });
}

VotePolicy vote_policy(const PanelConfig& panel, const std::vector<Member>& members) {
  VotePolicy policy{panel.majority};
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index].name == panel.reference) policy.reference = index;
  }
  return policy;
}

}  // namespace outvote
