#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "transports/command/workspace.h"

namespace outvote {

/// The files that one run of a compiler is given and makes. They stay in their folder, since a
/// program may hold its own path.
class Build {
 public:
  /// Writes the files of `inputs`. Throws an Error if the disk refuses.
  Build(const std::string& suffix, std::vector<Bytes> inputs);

  const Workspace& workspace() const { return workspace_; }
  std::size_t size() const { return inputs_.size(); }
  std::optional<std::size_t> index_of(BytesView input) const;

  /// For when the compiler has ended.
  void note_files() { files_ = list(); }

  /// Removes what a program has added since `note_files`. False if it has changed anything else, so
  /// that another run would not start as the first did.
  bool restore() const;

 private:
  using Files = std::map<std::filesystem::path, std::filesystem::file_time_type>;

  Files list() const;

  Workspace workspace_;
  std::vector<Bytes> inputs_;
  Files files_;
};

/// The latest builds of one input each, which all instances of a command share. So a finding that
/// is confirmed in three fresh processes is compiled once. Safe to use from several threads.
class BuildCache {
 public:
  /// Null if there is none. Until it is put back, nobody else gets it.
  std::unique_ptr<Build> take(BytesView input);
  void put(std::unique_ptr<Build> build);

 private:
  std::mutex mutex_;
  std::deque<std::unique_ptr<Build>> builds_;
};

}  // namespace outvote
