#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model/bytes.h"
#include "core/model/finding.h"

namespace outvote {

/// A further file for a finding's folder, such as a reproducer. Its pages link to it.
struct Attachment {
  std::string name;  ///< A file name, which is made safe if it is not.
  Bytes content;
  bool is_test = false;  ///< It is the implementation's own, and needs nothing of the panel.
};

struct ReportOptions {
  /// Keeps every other team's names, versions, error texts and logs out of a team's pages.
  bool hide_names = false;
  /// Where the store is, if that is not the folder of the reports.
  std::optional<std::filesystem::path> store_folder;
  /// Is asked for each page that links to them, by several threads at once.
  std::function<std::vector<Attachment>(const Finding&)> attachments = [](const Finding&) {
    return std::vector<Attachment>();
  };
};

}  // namespace outvote
