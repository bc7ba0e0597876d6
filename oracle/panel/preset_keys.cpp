#include <fmt/core.h>

#include <algorithm>

#include "oracle/panel/sections.h"
#include "transports/presets/presets.h"

namespace outvote {
namespace {

using Values = Preset::Values;

/// Null for none. A default applies only to those on a transport of the preset's.
const Preset* choose_preset(const Table& own, const Table& table, const std::string& transport) {
  const Setting* setting = table.find("preset");
  if (setting == nullptr) return nullptr;
  std::vector<std::pair<std::string, const Preset*>> choices;
  for (const Preset& preset : all_presets()) choices.emplace_back(preset.name, &preset);
  choices.emplace_back("none", nullptr);
  const Preset* preset = setting->choice(choices);
  if (preset == nullptr) return nullptr;
  const auto& [first, second] = preset->transports;
  if (transport == first || transport == second) return preset;
  if (own.find("preset") == nullptr) return nullptr;
  setting->fail(fmt::format("the preset {} is for {}{}{}, not for {}", preset->name, first,
                            second.empty() ? "" : " or ", second, transport));
}

std::vector<std::string> read_option(const Setting& option) {
  std::vector<std::string> texts;
  for (const Setting& item : option.items()) {
    if (item.type == Setting::Type::table || item.type == Setting::Type::list) {
      item.fail(fmt::format(R"({} takes text; write JSON in quotes, as in '{{"cmd": "start"}}')",
                            option.key));
    }
    texts.push_back(item.type == Setting::Type::boolean ? item.text : item.string());
  }
  return texts;
}

/// The setting that an error is about, or the nearest thing to it that is there.
Setting culprit_of(const OptionError& error, const Table& table) {
  const Table options = table.section("options");
  if (const Setting* option = options.find(error.option)) {
    const std::vector<Setting> items = option->items();
    return error.item < items.size() ? items[error.item] : *option;
  }
  const Setting* key = table.find(error.option);
  return key != nullptr ? *key : table.require("preset");
}

Values values_of(const PanelEntry& entry) {
  const Preset* preset = find_preset(entry.transport.preset);
  if (preset == nullptr) return Values::bytes;
  const auto text = entry.transport.options.find("result_is_text");
  const bool is_text = text != entry.transport.options.end() && text->second.front() == "true";
  return is_text ? Values::bytes : preset->values;
}

}  // namespace

std::string read_preset(const Table& own, const Table& defaults, const std::string& transport,
                        Table& table) {
  const Preset* preset = choose_preset(own, table, transport);
  std::string name(preset != nullptr ? preset->name : "");
  if (const Setting* framing = own.find("framing"); framing && preset && preset->make_protocol) {
    framing->fail(fmt::format("the preset {} does its own framing; leave this out", name));
  }
  const Setting* usual = defaults.find("preset");
  const bool takes_default = preset != nullptr && (usual == nullptr || usual->text == name);
  if (own.find("options") == nullptr && !takes_default) table.set(Setting{"options"});
  return name;
}

void read_preset_options(const Table& table, TransportConfig& config) {
  if (std::holds_alternative<SocketConfig>(config.kind)) return;
  const Table options = table.section("options");
  for (const Setting& option : options.settings()) {
    if (config.preset.empty()) option.fail("options are those of a preset, and there is no preset");
    config.options[option.key] = read_option(option);
  }
  if (config.preset.empty()) return;
  if (auto* http = std::get_if<HttpConfig>(&config.kind)) {
    http->batched = false;
    if (table.find("content_type") == nullptr) http->content_type = "application/json";
  }
  try {
    checked_preset(config);
  } catch (const OptionError& error) {
    culprit_of(error, table).fail(error.what());
  }
}

namespace {

Table fit_compare_to_presets(const Table& section, const std::vector<PanelEntry>& implementations) {
  Table fitted = section;
  const auto giving = [&](Values values) {
    const auto found = std::ranges::find(implementations, values, values_of);
    return found == implementations.end() ? nullptr : &*found;
  };
  const Setting* given = section.find("as");
  const auto compare_as = [&](const std::string& word) {
    fitted.set({"as", given != nullptr ? given->origin : "", Setting::Type::string, word});
  };
  const auto refuse = [&](const PanelEntry& entry, std::string_view cause) {
    throw Error(fmt::format("{}: \"{}\" has the preset {}, {}",
                            given != nullptr ? given->origin : entry.transport.origin,
                            entry.member.name, entry.transport.preset, cause));
  };
  const std::string as = given != nullptr ? given->string() : "";
  if (as == "status") return fitted;
  if (const PanelEntry* mute = giving(Values::none)) {
    if (std::ranges::count(implementations, Values::none, values_of) != ssize(implementations)) {
      refuse(*mute, R"(which gives no value, so any that do would outvote it; set as = "status" )"
                    "in [compare]");
    }
    if (given == nullptr) compare_as("status");
  } else if (const PanelEntry* tagged = giving(Values::toml_tags)) {
    if (as == "bytes" || as == "text") {
      refuse(*tagged, R"(whose values have many spellings; set as = "toml-test" in [compare])");
    }
    if (given == nullptr || as == "json") compare_as("toml-test");
  } else if ((giving(Values::json_parts) != nullptr &&
              (as != "text" || section.find("replace") == nullptr)) ||
             (given == nullptr && giving(Values::json) != nullptr)) {
    compare_as("json");
  }
  return fitted;
}

}  // namespace

ComparePolicy read_compare_for(const Table& section, std::vector<PanelEntry>& implementations) {
  ComparePolicy policy = read_compare(fit_compare_to_presets(section, implementations));
  if (std::ranges::count(implementations, Values::json_parts, values_of) > 0) {
    policy.abstention_keys = {"skipped"};
  }
  for (PanelEntry& entry : implementations) {
    if (!entry.transport.omits.empty() && policy.as != CompareAs::json) {
      throw Error(entry.transport.origin + R"(: omits needs as = "json" in [compare])");
    }
    if (!policy.http_status) continue;
    auto* http = std::get_if<HttpConfig>(&entry.transport.kind);
    if (http == nullptr || http->batched) {
      section.require("http_status")
          .fail(fmt::format(
              R"(http_status needs an HTTP reply to each case, which "{}" does not give)",
              entry.member.name));
    }
    http->states_status = true;
  }
  return policy;
}

}  // namespace outvote
