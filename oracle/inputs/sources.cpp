#include "oracle/inputs/sources.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/model/regex.h"
#include "oracle/inputs/corpus.h"
#include "oracle/inputs/generators.h"
#include "oracle/inputs/part_sources.h"

namespace outvote {
namespace {

std::vector<std::size_t> lines_named(const Regex& pattern, BytesView message) {
  std::vector<std::size_t> lines;
  for (const BytesView digits : pattern.extract_all(message)) {
    std::size_t line = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), line);
    if (line > 0) lines.push_back(line);
  }
  return lines;
}

}  // namespace

Inputs load_inputs(const PanelConfig& panel, const std::vector<std::string>& avoid) {
  if (!panel.inputs.parts.empty()) return load_part_inputs(panel, avoid);
  InputsConfig config = panel.inputs;
  config.avoid.insert(config.avoid.end(), avoid.begin(), avoid.end());
  std::vector<Source> sources = load_sources(config, panel.generators);

  std::set<std::string> avoided;
  for (std::size_t index = 0; index < config.avoid.size(); ++index) {
    const std::optional<std::string> rule = spelling_of(config.avoid[index], config, sources);
    if (!rule) {
      fail_as_unknown_rule(
          index < panel.inputs.avoid.size() ? config.avoid_origin + ": avoid" : "--avoid",
          config.avoid[index], rules_of(generators_of(sources)));
    }
    avoided.insert(*rule);
  }
  config.avoid.assign(avoided.begin(), avoided.end());
  return {config, read_whole_corpus(panel), read_dictionary(config), std::move(sources)};
}

Generators load_languages(const PanelConfig& panel) {
  if (!panel.inputs.parts.empty()) return load_part_languages(panel);
  return generators_of(load_sources(panel.inputs, {}));
}

std::vector<RepairRule> repair_rules(const PanelConfig& panel, const std::vector<Member>& members) {
  std::vector<RepairRule> rules;
  for (const PanelEntry& entry : panel.implementations) {
    const auto member = std::ranges::find(members, entry.member.name, &Member::name);
    if (entry.repair.empty() || member == members.end()) continue;
    rules.push_back({static_cast<std::size_t>(member - members.begin()),
                     [pattern = Regex(entry.repair)](BytesView message) {
                       return lines_named(pattern, message);
                     }});
  }
  return rules;
}

}  // namespace outvote
