#include "reports/output_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <sstream>

#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

/// Where new folders are put together.
constexpr std::string_view drafts = ".outvote-drafts";

std::error_code last_error() {
  return {errno, std::generic_category()};
}

std::string manifest_line(const std::string& path, std::uint64_t hash) {
  return fmt::format("{:016x} {}\n", hash, path);
}

bool stays_inside(const fs::path& path) {
  return path.is_relative() && std::find(path.begin(), path.end(), "..") == path.end();
}

[[noreturn]] void fail(std::string_view action, const fs::path& path, std::error_code reason) {
  throw Error(fmt::format("cannot {} {}: {}", action, path.string(), reason.message()));
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("create", path, error);
}

void create_file(const fs::path& path, BytesView content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) fail("write", path, last_error());
}

void remove_drafts(const fs::path& root) {
  std::error_code ignored;
  fs::remove_all(root / drafts, ignored);
}

}  // namespace

OutputFolder::Entries OutputFolder::read_manifest(const fs::path& file) {
  Entries entries;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    std::uint64_t hash = 0;
    std::string path;
    if (words >> std::hex >> hash >> path && stays_inside(path)) entries.emplace(path, hash);
  }
  return entries;
}

/// An empty file holds nothing to lose, and is what a power cut leaves of one of ours.
void OutputFolder::require_ours(const fs::path& root, const std::string& path,
                                const Entries& listed) {
  const fs::path file = root / path;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || fs::is_empty(file, ignored)) return;
  const std::uint64_t hash = hash_file(file);
  const auto [first, end] = listed.equal_range(path);
  if (std::any_of(first, end, [&](const auto& entry) { return entry.second == hash; })) return;
  throw Error(
      fmt::format("the reports would replace {}, which {}; move it away, or give another --out",
                  file.string(), first == end ? "outvote did not write" : "has been edited"));
}

void OutputFolder::check(const fs::path& root, const std::string& manifest,
                         std::span<const std::string> paths) {
  const Entries listed = read_manifest(root / manifest);
  for (const std::string& path : paths) require_ours(root, path, listed);
}

OutputFolder::OutputFolder(fs::path root, const std::string& manifest)
    : root_(std::move(root)),
      manifest_file_(root_ / manifest),
      earlier_(read_manifest(manifest_file_)) {
  std::string intact;
  for (const auto& [path, hash] : earlier_) intact += manifest_line(path, hash);
  remove_drafts(root_);
  write_file(manifest_file_, intact);
  manifest_.open(manifest_file_, std::ios::app);
}

void OutputFolder::write(const std::string& path, Bytes content) {
  const OutputFile file{path, std::move(content)};
  enlist(std::span(&file, 1));
  replace(file);
}

void OutputFolder::write(const std::string& path, const Producer& produce) {
  const fs::path draft = root_ / drafts / fmt::format("{:016x}", hash_bytes(path));
  const fs::path target = root_ / path;
  write_file(draft, produce);
  const std::uint64_t hash = hash_file(draft);
  enlist(Entries{{path, hash}});
  std::error_code error;
  if (fs::is_regular_file(target, error) && hash_file(target) == hash) return;
  make_folder(target.parent_path());
  fs::rename(draft, target, error);
  if (error) fail("write", target, error);
}

void OutputFolder::write_below(const std::string& folder, std::span<const OutputFile> files) {
  enlist(files);
  if (std::error_code ignored; !fs::exists(fs::symlink_status(root_ / folder, ignored))) {
    create(folder, files);
    return;
  }
  for (const OutputFile& file : files) replace(file);
}

void OutputFolder::enlist(std::span<const OutputFile> files) {
  Entries entries;
  for (const OutputFile& file : files) entries.emplace(file.path, hash_bytes(file.content));
  enlist(std::move(entries));
}

/// A file is listed before it exists, so that a pass that is cut short leaves none unaccounted for.
void OutputFolder::enlist(Entries entries) {
  std::string lines;
  for (const auto& [path, hash] : entries) {
    require_ours(root_, path, earlier_);
    lines += manifest_line(path, hash);
  }
  const std::scoped_lock lock(mutex_);
  if (!(manifest_ << lines << std::flush)) fail("write", manifest_file_, last_error());
  written_.merge(entries);
}

void OutputFolder::replace(const OutputFile& file) const {
  const fs::path path = root_ / file.path;
  std::error_code ignored;
  if (fs::file_size(path, ignored) == file.content.size() && read_file(path) == file.content)
    return;
  write_file(path, file.content);
}

void OutputFolder::create(const std::string& folder, std::span<const OutputFile> files) const {
  const fs::path target = root_ / folder;
  const fs::path draft = root_ / drafts / target.filename();
  make_folder(draft);
  for (const OutputFile& file : files) {
    const std::string name = file.path.substr(folder.size() + 1);
    if (name.find('/') != std::string::npos) make_folder((draft / name).parent_path());
    create_file(draft / name, file.content);
  }
  make_folder(target.parent_path());
  std::error_code error;
  fs::rename(draft, target, error);
  if (error) fail("write", target, error);
}

void OutputFolder::remove_stale() {
  for (const auto& [path, hash] : earlier_) {
    if (!written_.contains(path)) remove_if_unchanged(path, hash);
  }
  remove_drafts(root_);
  std::string listing;
  for (const auto& [path, hash] : written_) listing += manifest_line(path, hash);
  manifest_.close();
  write_file(manifest_file_, listing);
}

void OutputFolder::remove_if_unchanged(const fs::path& path, std::uint64_t hash) const {
  const fs::path file = root_ / path;
  std::error_code error;
  if (fs::is_regular_file(fs::symlink_status(file, error)) && hash_file(file) == hash) {
    fs::remove(file, error);
    if (error) fail("remove", file, error);
  }
  // Removing a folder fails, as it should, while anything is left in it.
  for (fs::path folder = path.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (fs::is_directory(fs::symlink_status(root_ / folder, error))) {
      fs::remove(root_ / folder, error);
    }
  }
}

}  // namespace outvote
