#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "oracle/panel/sections.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

bool is_plain_file_name(const std::string& name) {
  return !name.starts_with('.') && std::all_of(name.begin(), name.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  });
}

}  // namespace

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
