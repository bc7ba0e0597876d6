#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/answer_list.h"
#include "core/model/case.h"
#include "core/store/runs.h"

namespace outvote {

/// Counts the deaths and timeouts that no answer shows, and keeps a notice in the store for each
/// member and kind, such as "c died 7 times (exited with status 1) ...". Used by one thread at a
/// time.
class DeathNotices {
 public:
  /// `suspects` are the cases that `death` points at.
  void add(const std::string& name, const UnexplainedDeath& death, std::span<const Case> suspects);

  /// Brings the stored notices up to date.
  void save(Store& store, RunId run);

 private:
  enum class Kind : std::uint8_t { died, killed, late, starved, gone, cut_short };

  struct Entry {
    std::uint64_t count = 0;
    std::string reason;   ///< Of the first.
    std::string suspect;  ///< Of the first.
    double least_share = 1;
    std::string stored;  ///< Its notice, as it was last saved.
  };

  static Kind kind_of(const UnexplainedDeath& death);
  static std::string sentence(const std::string& name, Kind kind, const Entry& entry);

  std::map<std::pair<std::string, Kind>, Entry> entries_;
};

}  // namespace outvote
