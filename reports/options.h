#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/bytes.h"
#include "reports/gate.h"

namespace outvote {

/// A further file for a finding's folder, such as a reproducer. Its pages link to it.
struct Attachment {
  std::string name;  ///< A file name, which is made safe if it is not.
  Bytes content;
};

struct ReportOptions {
  /// Keeps every other team's names, versions, error texts and logs out of a team's pages.
  bool hide_names = false;
  Gate gate;
  /// Where the store is, if that is not the folder of the reports.
  std::optional<std::filesystem::path> store_folder;
  std::map<std::string, std::vector<Attachment>> attachments;  ///< By the finding's id.
};

}  // namespace outvote
