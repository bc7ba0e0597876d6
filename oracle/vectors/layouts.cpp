#include "oracle/vectors/layouts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote {
namespace {

struct VectorLayout {
  std::string_view name;
  std::vector<TestVector> (*read)(FileList& files, const VectorsConfig& config);
};

/// In the order in which they get to choose files: the least mistakable first.
constexpr auto layouts = std::to_array<VectorLayout>({
    {"jam-fuzz", read_jam_vectors},
    {"steps", read_step_vectors},
    {"pairs", read_pair_vectors},
    {"names", read_named_vectors},
    {"json", read_json_vectors},
});

FileList files_at(const std::vector<std::filesystem::path>& paths) {
  FileList files;
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& path : paths) {
    for (std::filesystem::path& file : list_files(path)) {
      if (seen.insert(file.lexically_normal()).second) files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace

std::string layout_names() {
  std::string names;
  for (const VectorLayout& layout : layouts) {
    if (!names.empty()) names += &layout == &layouts.back() ? " or " : ", ";
    names += layout.name;
  }
  return names;
}

VectorSet load_vectors(const VectorsConfig& config) {
  const auto is_wanted = [&](const VectorLayout& layout) {
    return config.layout.empty() || config.layout == layout.name;
  };
  if (std::none_of(layouts.begin(), layouts.end(), is_wanted)) {
    throw Error(
        fmt::format("the layout of vectors is {}, not '{}'", layout_names(), config.layout));
  }
  VectorSet set{.passed_over = files_at(config.paths)};
  for (const VectorLayout& layout : layouts) {
    if (!is_wanted(layout)) continue;
    for (TestVector& vector : layout.read(set.passed_over, config)) {
      set.vectors.push_back(std::move(vector));
    }
  }
  return set;
}

}  // namespace outvote
