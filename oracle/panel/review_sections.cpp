#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/json/pointer.h"
#include "oracle/panel/sections.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

std::string label_or_empty(const Table& section, std::string_view key) {
  const Setting* setting = section.find(key);
  return setting == nullptr ? "" : setting->label();
}

std::optional<std::string> read_pick(const Table& section, std::string_view key) {
  const Setting* setting = section.find(key);
  if (setting == nullptr) return std::nullopt;
  const std::string& pick = setting->string();
  setting->check([&] { check_pick(pick); });
  return pick;
}

bool is_plain_file_name(const std::string& name) {
  return !name.starts_with('.') && std::all_of(name.begin(), name.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  });
}

}  // namespace

void check_pick(const std::string& pick) {
  if (pick.empty() || pick.starts_with('/')) {
    json::split_pointer(pick);
  } else if (!pick.ends_with('*')) {
    throw Error(
        fmt::format(R"(expected a JSON Pointer such as "/{0}" or a prefix such as "{0}*")", pick));
  }
}

void check_strings(const std::string& word) {
  if (word == "text" || word == "hex" || word == "json") return;
  throw Error(fmt::format("expected text, hex or json, not '{}'", word));
}

VectorsConfig read_vectors(const Table& section, const fs::path& folder) {
  section.allow_only({"paths", "layout", "input_suffix", "output_suffix", "input", "expected",
                      "omit", "strings", "accept", "refuse", "either", "partial"},
                     "[vectors]");
  VectorsConfig config;
  for (const std::string& path : section.labels("paths")) config.paths.push_back(folder / path);
  config.layout = label_or_empty(section, "layout");
  config.input_suffix = label_or_empty(section, "input_suffix");
  config.output_suffix = label_or_empty(section, "output_suffix");
  config.input = read_pick(section, "input");
  config.expected = read_pick(section, "expected");
  if (section.find("omit") != nullptr) config.omit = section.labels("omit");
  if (const Setting* strings = section.find("strings")) {
    config.strings = strings->label();
    strings->check([&] { check_strings(config.strings); });
  }
  config.accept = section.labels("accept");
  config.refuse = section.labels("refuse");
  config.either = section.labels("either");
  if (const Setting* partial = section.find("partial")) config.partial = partial->boolean();
  return config;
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

}  // namespace outvote
