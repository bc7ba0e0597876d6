#include "core/inputs/corpus_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/files.h"
#include "core/model/guidance_record.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t name_size = 16;

std::string name_of(BytesView input) {
  return fmt::format("{:0{}x}", hash_bytes(input), name_size);
}

struct EarlierFile {
  fs::file_time_type written;
  fs::path path;
  std::size_t size;
};

/// Newest first.
std::vector<EarlierFile> earlier_files(const fs::path& folder,
                                       const std::set<std::string>& current) {
  std::vector<EarlierFile> files;
  for (const fs::path& path : list_files(folder)) {
    const std::string name = path.filename().string();
    if (name.size() != name_size || current.contains(name) || path != folder / name) continue;
    const Bytes content = read_file(path);
    std::error_code ignored;
    if (name == name_of(content)) {
      files.push_back({fs::last_write_time(path, ignored), path, content.size()});
    }
  }
  std::stable_sort(files.begin(), files.end(), [](const EarlierFile& a, const EarlierFile& b) {
    return a.written > b.written;
  });
  return files;
}

}  // namespace

void save_corpus(const fs::path& folder, const std::vector<Bytes>& inputs) {
  if (inputs.empty()) return;
  std::error_code ignored;
  std::set<std::string> names;
  std::size_t bytes = 0;
  for (const Bytes& input : inputs) {
    const std::string name = name_of(input);
    if (!fs::exists(folder / name, ignored)) write_file(folder / name, input);
    names.insert(name);
    bytes += input.size();
  }
  std::size_t count = names.size();
  for (const EarlierFile& file : earlier_files(folder, names)) {
    bytes += file.size;
    if (++count > most_parents || bytes > most_parent_bytes) fs::remove(file.path, ignored);
  }
}

}  // namespace outvote
