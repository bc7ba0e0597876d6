#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "core/model/bytes.h"
#include "core/model/files.h"

namespace outvote {

struct OutputFile {
  std::string path;  ///< One of Layout's.
  Bytes content;
};

/// One pass of writing reports into a folder that may also hold the user's own files. A manifest
/// there lists what was written, with a hash, so only our own, unedited files are ever replaced or
/// removed.
/// Several threads may write at once, each to other paths. Failures throw an Error that names the
/// path.
class OutputFolder {
 public:
  /// Commands that share a folder each have a `manifest` of their own, which is a file's name.
  OutputFolder(std::filesystem::path root, const std::string& manifest);

  /// Throws the Error that a pass would, if it had to replace one of `paths` and that is not ours.
  /// Changes nothing.
  static void check(const std::filesystem::path& root, const std::string& manifest,
                    std::span<const std::string> paths);

  /// Replaces the file in one step, unless it holds this already.
  void write(const std::string& path, Bytes content);
  /// Likewise, for content that need not fit in memory.
  void write(const std::string& path, const Producer& produce);

  /// As `write` for each of `files`, which all lie below `folder`. A folder that is new appears in
  /// one step instead, which takes far fewer system calls.
  void write_below(const std::string& folder, std::span<const OutputFile> files);

  /// Ends the pass: removes what earlier passes wrote and this one did not, and the folders that
  /// this leaves empty.
  void remove_stale();

 private:
  /// A path may have several hashes after a pass that was cut short.
  using Entries = std::multimap<std::string, std::uint64_t>;

  static Entries read_manifest(const std::filesystem::path& file);
  static void require_ours(const std::filesystem::path& root, const std::string& path,
                           const Entries& listed);

  void enlist(std::span<const OutputFile> files);
  void enlist(Entries entries);
  void replace(const OutputFile& file) const;
  void create(const std::string& folder, std::span<const OutputFile> files) const;
  void remove_if_unchanged(const std::filesystem::path& path, std::uint64_t hash) const;

  std::filesystem::path root_;
  std::filesystem::path manifest_file_;
  Entries earlier_;
  std::mutex mutex_;  ///< Guards the two below.
  Entries written_;
  std::ofstream manifest_;
};

}  // namespace outvote
