#include <fmt/core.h>

#include <algorithm>

#include "core/json/pointer.h"
#include "oracle/panel/sections.h"
#include "transports/presets/templates/reply_rules.h"

namespace outvote {
namespace {

Pick read_pick(const Setting& setting) {
  Pick pick{.key = setting.key};
  if (setting.type == Setting::Type::table || setting.type == Setting::Type::list) {
    pick.kind = setting.type == Setting::Type::table ? Pick::Kind::object : Pick::Kind::list;
    for (const Setting& item : setting.children) pick.items.push_back(read_pick(item));
    return pick;
  }
  pick.path = setting.string();
  if (pick.path.empty() || pick.path.starts_with('/')) {
    setting.check([&] { json::split_pointer(pick.path); });
  } else if (pick.path.ends_with('*')) {
    pick.kind = Pick::Kind::prefix;
    pick.path.pop_back();
  } else {
    setting.fail(
        fmt::format(R"({0}: expected a JSON Pointer such as "/{1}" or a prefix such as "{1}*")",
                    setting.key, pick.path));
  }
  return pick;
}

std::vector<std::string> read_marks(const Table& section, std::string_view key) {
  for (const Setting& mark : section.items(key)) {
    mark.check([&] { templates::Mark::parse(mark.label(), Status::ok); });
  }
  return section.labels(key);
}

void read_json_keys(const Table& section, VectorsConfig& config) {
  if (const Setting* list = section.find("list")) {
    config.list = list->string();
    list->check([&] { json::split_pointer(list->text); });
  }
  if (const Setting* pick = section.find("input")) config.input = read_pick(*pick);
  if (const Setting* pick = section.find("expected")) config.expected = read_pick(*pick);
  if (const Setting* pick = section.find("any_of")) config.any_of = read_pick(*pick);
  config.refused = read_marks(section, "refused");
  config.may_refuse = read_marks(section, "may_refuse");
  config.disabled = read_marks(section, "disabled");
  if (section.find("omit") != nullptr) config.omit = section.labels("omit");
  const auto strings = [&](std::string_view key, StringsAs otherwise) {
    const Setting* setting = section.find(key);
    if (setting == nullptr) return otherwise;
    return setting->choice<StringsAs>(
        {{"text", StringsAs::text}, {"hex", StringsAs::hex}, {"json", StringsAs::json}});
  };
  config.input_strings = strings("input_strings", strings("strings", StringsAs::text));
  config.expected_strings = strings("expected_strings", strings("strings", StringsAs::text));
}

}  // namespace

std::span<const VectorsKey> layout_keys() {
  using Takes = VectorsKey::Takes;
  static const std::vector<VectorsKey> keys{
      {"layout", "A,B", "jam-fuzz, steps, pairs, names or json (default: all)", Takes::items},
      {"listed_in", "FILE", "Read only the files that this one names, a line each"},
      {"input_suffix", "END", "pairs: how an input's name ends"},
      {"output_suffix", "END", "pairs: how an expected answer's name ends"},
      {"refused_suffix", "END", "pairs: how the name of a file that asks for a refusal ends"},
      {"accept", "PATTERN", "names: files that must be accepted", Takes::several},
      {"refuse", "PATTERN", "names: files that must be refused", Takes::several},
      {"either", "PATTERN", "names: files that may go either way", Takes::several},
      {"list", "POINTER", "json: where the tests are, such as /tests or /*/tests"},
      {"input", "PICK", "json: the input, as /pointer, key-prefix* or {name = \"/pointer\"}",
       Takes::pick},
      {"expected", "PICK", "json: the expected answer, likewise", Takes::pick},
      {"any_of", "PICK", "json: a list of answers that are all allowed", Takes::pick},
      {"refused", "MARK", "json: the test must be refused, as /pointer or '/pointer == JSON'",
       Takes::several},
      {"may_refuse", "MARK", "json: a refusal is allowed too", Takes::several},
      {"disabled", "MARK", "json: the test is left out", Takes::several},
      {"omit", "A,B", "json: keys that are neither input nor answer (default: name)", Takes::items},
      {"strings", "AS", "json: a picked string is text (default), hex or json"},
      {"input_strings", "AS", "json: the same for the input alone"},
      {"expected_strings", "AS", "json: the same for the answer alone"},
  };
  return keys;
}

VectorsConfig read_vectors(const Table& section, const std::filesystem::path& folder) {
  std::vector<std::string> keys = {"paths", "partial", "corpus"};
  for (const VectorsKey& key : layout_keys()) keys.push_back(key.name);
  section.allow_only(keys, "[vectors]");
  const auto label = [&](std::string_view key) {
    const Setting* setting = section.find(key);
    return setting == nullptr ? "" : setting->label();
  };
  VectorsConfig config{.layouts = section.labels("layout"),
                       .input_suffix = label("input_suffix"),
                       .output_suffix = label("output_suffix"),
                       .refused_suffix = label("refused_suffix"),
                       .accept = section.labels("accept"),
                       .refuse = section.labels("refuse"),
                       .either = section.labels("either"),
                       .settings = section,
                       .folder = folder};
  for (const std::string& path : section.labels("paths")) config.paths.push_back(folder / path);
  if (const Setting* file = section.find("listed_in")) config.listed_in = folder / file->label();
  if (const Setting* partial = section.find("partial")) config.partial = partial->boolean();
  if (const Setting* corpus = section.find("corpus")) config.is_corpus = corpus->boolean();
  read_json_keys(section, config);
  return config;
}

bool VectorsConfig::describes_layout() const {
  return std::ranges::any_of(layout_keys(), [&](const VectorsKey& key) {
    return key.name != "listed_in" && settings.find(key.name) != nullptr;
  });
}

VectorsConfig VectorsConfig::with(const Table& given) const {
  Table all = settings;
  for (const Setting& setting : given.settings()) all.set(setting);
  VectorsConfig config = read_vectors(all, folder);
  config.paths = paths;
  config.parts = parts;
  config.suite = suite;
  return config;
}

VectorsConfig VectorsConfig::undescribed() const {
  return {.paths = paths, .folder = folder, .parts = parts, .suite = suite};
}

}  // namespace outvote
