#include "oracle/panel/panel_config.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/model/nearest.h"
#include "oracle/panel/case_form.h"
#include "oracle/panel/quantities.h"
#include "oracle/panel/sections.h"
#include "reports/text/lists.h"
#include "transports/command/workspace.h"
#include "transports/presets/presets.h"

namespace outvote {
namespace {

constexpr std::int64_t most_tries = 100'000'000;
/// A check often compiles and runs the case with sanitizers.
constexpr auto default_validity_timeout = std::chrono::seconds(30);

TransportConfig read_validity(const Table& section, const Setting& command,
                              const std::filesystem::path& folder) {
  TransportConfig config = read_process_keys(section, folder);
  if (section.find("timeout") == nullptr) config.timeout = default_validity_timeout;
  config.name = "validity";
  config.origin = command.origin;
  CommandConfig kind{.command = command.command()};
  if (const Setting* suffix = section.find("suffix")) kind.suffix = suffix->label();
  config.kind = std::move(kind);
  return config;
}

ReduceConfig read_reduce(const Table& section, const std::filesystem::path& folder) {
  section.allow_only({"tries", "time", "text", "validity", "suffix", "timeout", "env"}, "[reduce]");
  ReduceConfig config;
  if (const Setting* tries = section.find("tries")) {
    config.settings.tries = tries->integer(0, most_tries);
  }
  if (const Setting* time = section.find("time")) {
    config.settings.seconds = std::chrono::duration<double>(time->duration()).count();
  }
  if (const Setting* text = section.find("text")) config.settings.text = text->boolean();
  if (const Setting* command = section.find("validity")) {
    config.validity = read_validity(section, *command, folder);
    return config;
  }
  for (const char* key : {"suffix", "timeout", "env"}) {
    if (const Setting* setting = section.find(key)) {
      setting->fail(setting->key + " in [reduce] is for the validity command, and there is none");
    }
  }
  return config;
}

namespace fs = std::filesystem;

bool is_plain_file_name(const std::string& name) {
  return !name.starts_with('.') && std::all_of(name.begin(), name.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  });
}

ReproducerConfig read_reproducer(const Table& section, const fs::path& folder) {
  section.allow_only({"template", "file"}, "[reproducer]");
  if (section.settings().empty()) return {};
  const Setting& source = section.require("template");
  ReproducerConfig config{source.existing_file(folder)};
  const Setting* file = section.find("file");
  config.file_name =
      file == nullptr ? "reproduce" + config.template_file.extension().string() : file->label();
  if (!is_plain_file_name(config.file_name)) {
    (file == nullptr ? source : *file)
        .fail(fmt::format(R"(a reproducer's name takes letters, digits and "._-", unlike "{}")",
                          config.file_name));
  }
  return config;
}

Fraction read_majority(const Setting& setting) {
  const Fraction share = setting.check([&] { return parse_fraction(setting.text); });
  if (std::uint64_t{2} * share.numerator < share.denominator ||
      share.numerator > share.denominator) {
    setting.fail(fmt::format("majority must be from 1/2 to 1, not {}", setting.text));
  }
  return share;
}

std::string read_reference(const Setting& setting, const std::vector<std::string>& names) {
  const std::string& name = setting.label();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    setting.fail(fmt::format(R"(unknown reference "{}"; the nearest implementation is "{}")", name,
                             nearest(name, names)));
  }
  return name;
}

/// For when `panel` has its inputs and implementations.
void read_vote(const Table& section, PanelConfig& panel) {
  section.allow_only({"majority", "reference", "grammar"}, "[vote]");
  if (const Setting* role = section.find("grammar")) {
    panel.grammar_role = role->choice<GrammarRole>({{"advise", GrammarRole::advise},
                                                    {"decide", GrammarRole::decide},
                                                    {"ignore", GrammarRole::ignore}});
    panel.inputs.grammar_has_say = panel.grammar_role != GrammarRole::ignore;
    for (PartConfig& part : panel.inputs.parts)
      part.inputs.grammar_has_say = panel.inputs.grammar_has_say;
    const auto has_grammar = [](const PartConfig& part) { return !part.inputs.grammar.empty(); };
    if (panel.grammar_role == GrammarRole::decide && panel.inputs.grammar.empty() &&
        std::ranges::none_of(panel.inputs.parts, has_grammar)) {
      role->fail(R"(grammar = "decide" needs a grammar under [inputs])");
    }
  }
  if (const Setting* majority = section.find("majority")) panel.majority = read_majority(*majority);
  if (const Setting* reference = section.find("reference")) {
    panel.reference = read_reference(*reference, names_of(panel.implementations));
  }
}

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
  return read_panel(Table::read(file), file, {});
}

PanelConfig read_panel(const Table& root, const std::filesystem::path& file,
                       std::vector<PanelEntry> built) {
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
  std::ranges::move(built, std::back_inserter(panel.implementations));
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
  panel.whole = false;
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

void check_team(const PanelConfig& panel, std::string_view flag, const std::string& team) {
  std::vector<std::string> teams;
  for (const PanelEntry& entry : panel.implementations) {
    if (entry.member.team == team) return;
    if (std::ranges::count(teams, entry.member.team) == 0) teams.push_back(entry.member.team);
  }
  throw Error(fmt::format("{}: there is no team '{}'; the teams are {}", flag, team,
                          word_list(teams, teams.size()).plain()));
}

VotePolicy vote_policy(const PanelConfig& panel, const std::vector<Member>& members,
                       const std::vector<std::string>& left_out) {
  VotePolicy policy{panel.majority};
  for (const std::string& name : left_out) {
    if (name == panel.reference) policy.reference = members.size() + policy.left_out.size();
    Member& member = policy.left_out.emplace_back(Member{name, name, name});
    for (const PanelEntry& entry : panel.implementations) {
      if (entry.member.name == name) member = entry.member;
    }
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index].name == panel.reference) policy.reference = index;
  }
  return policy;
}

}  // namespace outvote
