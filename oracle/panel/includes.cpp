#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "oracle/panel/sections.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

/// The files that match, sorted. A relative pattern starts at `folder`, whose name is no pattern.
std::vector<fs::path> match_files(const fs::path& folder, const std::string& pattern) {
  std::string escaped;
  for (const char c : folder.string()) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') escaped += '\\';
    escaped += c;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> guard(&found, globfree);
  glob((fs::path(escaped) / pattern).c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<fs::path> files;
  for (std::size_t index = 0; index < found.gl_pathc; ++index) {
    std::error_code unreadable;  // Reading it will say why.
    const fs::path path = found.gl_pathv[index];
    if (!fs::is_directory(path, unreadable)) files.push_back(path);
  }
  std::sort(files.begin(), files.end());
  return files;
}

fs::path identity_of(const fs::path& file) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(file, error);
  return error ? file : resolved;
}

/// Gathers the implementations of a panel file and of all that it includes.
class Gatherer {
 public:
  Gatherer(fs::path folder_as_given, fs::path folder)
      : folder_as_given_(std::move(folder_as_given)), folder_(std::move(folder)) {}

  void gather(const Table& root, const fs::path& file, const Table& inherited) {
    open_.push_back(identity_of(file));
    seen_.insert(open_.back());
    const Table defaults = read_defaults(root.section("defaults"), inherited, folder_);
    for (const Setting& item : root.items("service")) add_service(item.table(), folder_, services_);
    for (const Setting& item : root.items("implementation")) add(item.table(), defaults);
    for (const Setting& pattern : root.items("include")) include(pattern, defaults);
    open_.pop_back();
  }

  std::vector<PanelEntry> take() {
    // Only now, since a service may be declared in a later file than its dependants.
    for (std::size_t i = 0; i < entries_.size(); ++i) read_needs(needs_[i], services_, entries_[i]);
    return std::move(entries_);
  }

 private:
  void add(const Table& table, const Table& defaults) {
    if (entries_.size() == max_members) {
      table.fail(fmt::format("a panel holds at most {} implementations", max_members));
    }
    entries_.push_back(read_implementation(table, defaults, folder_));
    needs_.push_back((table.find("needs") != nullptr ? table : defaults).items("needs"));
    const Setting& name = table.require("name");
    const auto [first, is_new] = origins_.emplace(name.text, name.origin);
    if (!is_new) {
      name.fail(fmt::format("duplicate name \"{}\", first used at {}", name.text, first->second));
    }
  }

  void include(const Setting& pattern, const Table& defaults) {
    const std::vector<fs::path> files = match_files(folder_as_given_, pattern.label());
    if (files.empty()) {
      pattern.fail(
          fmt::format("include: no file matches \"{}\" in {}", pattern.text, folder_.string()));
    }
    for (const fs::path& file : files) {
      const fs::path identity = identity_of(file);
      if (std::find(open_.begin(), open_.end(), identity) != open_.end()) {
        pattern.fail(fmt::format("include: {} would include itself", file.string()));
      }
      if (seen_.contains(identity)) continue;
      const Table root = Table::read(file);
      root.allow_only({"implementation", "service", "defaults", "include"}, "an included file");
      gather(root, file, defaults);
    }
  }

  fs::path folder_as_given_;  ///< So that messages name files the way the user does.
  fs::path folder_;
  std::vector<fs::path> open_;
  std::set<fs::path> seen_;
  std::map<std::string, std::string> origins_;  ///< By name.
  std::vector<PanelEntry> entries_;
  std::vector<std::vector<Setting>> needs_;  ///< Of each entry.
  std::vector<ServiceConfig> services_;
};

}  // namespace

std::vector<PanelEntry> read_implementations(const Table& root, const fs::path& file,
                                             const fs::path& folder) {
  Gatherer gatherer(file.parent_path(), folder);
  gatherer.gather(root, file, Table());
  return gatherer.take();
}

}  // namespace outvote
