#include "oracle/vectors/layouts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

struct VectorLayout {
  std::string_view name;
  void (*read)(VectorSet& set, const VectorsConfig& config);
};

/// In the order in which they get to choose files: the least mistakable first.
constexpr auto layouts = std::to_array<VectorLayout>({
    {"jam-fuzz", read_jam_vectors},
    {"steps", read_step_vectors},
    {"pairs", read_pair_vectors},
    {"names", read_named_vectors},
    {"json", read_json_vectors},
});

/// Its lines are paths that start at its own folder.
std::set<fs::path> files_listed_in(const fs::path& list) {
  std::set<fs::path> files;
  std::istringstream lines(read_text_file(list));
  for (std::string line; std::getline(lines, line);) {
    files.insert(fs::weakly_canonical(fs::absolute(list).parent_path() / line));
  }
  return files;
}

FileList files_of(const VectorsConfig& config) {
  FileList files;
  std::set<fs::path> seen;
  for (const fs::path& path : config.paths) {
    for (fs::path& file : list_files(path)) {
      if (seen.insert(file.lexically_normal()).second) files.push_back(std::move(file));
    }
  }
  if (config.listed_in.empty()) return files;
  const std::set<fs::path> listed = files_listed_in(config.listed_in);
  std::erase_if(files,
                [&](const fs::path& file) { return !listed.contains(fs::weakly_canonical(file)); });
  return files;
}

void read_layouts(VectorSet& set, const VectorsConfig& config) {
  for (const std::string& name : config.layouts) {
    if (std::ranges::count(layouts, name, &VectorLayout::name) > 0) continue;
    throw Error(fmt::format(
        "the layout of vectors is jam-fuzz, steps, pairs, names or json, not '{}'", name));
  }
  for (const VectorLayout& layout : layouts) {
    if (config.layouts.empty() || std::ranges::count(config.layouts, layout.name) > 0) {
      layout.read(set, config);
    }
  }
}

}  // namespace

bool ends_in(std::string_view name, std::string_view ending) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return name.size() >= ending.size() &&
         std::ranges::equal(name.substr(name.size() - ending.size()), ending, {}, lower, lower);
}

VectorSet load_vectors(const VectorsConfig& config) {
  VectorSet set{.passed_over = files_of(config)};
  if (!config.suite.empty() && !config.describes_layout()) {
    // A file with an answer beside it, under the usual names, is the user's own.
    read_pair_vectors(set, config);
    read_layouts(set, config.with(Table::parse(config.suite, "the preset's suite")));
  }
  read_layouts(set, config);
  return set;
}

}  // namespace outvote
