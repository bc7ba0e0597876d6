#include "voting/rulings/variants.h"

#include <algorithm>
#include <utility>

namespace outvote {

std::vector<Finding> cores_of(Finding finding) {
  std::vector<Finding> cores = std::exchange(finding.variants, {});
  cores.insert(cores.begin(), std::move(finding));
  return cores;
}

Finding joined_under(const std::string& id, std::vector<Finding> cores, std::size_t head) {
  Finding finding = std::move(cores[head]);
  cores.erase(cores.begin() + static_cast<std::ptrdiff_t>(head));
  finding.id = id;
  for (Finding& variant : cores) variant.id = variant.core;
  finding.variants = std::move(cores);
  return finding;
}

std::vector<std::string> former_ids_of(const Finding& finding) {
  std::vector<std::string> ids = finding.former_ids;
  for (const Finding& variant : finding.variants) {
    ids.insert(ids.end(), variant.former_ids.begin(), variant.former_ids.end());
  }
  return ids;
}

std::vector<Finding> find_by_id(const std::vector<Finding>& findings, std::string_view prefix) {
  const auto starts = [&](const std::string& id) { return id.starts_with(prefix); };
  std::vector<Finding> found;
  for (const Finding& finding : findings) {
    if (finding.id == prefix) return {finding};
    if (starts(finding.id)) found.push_back(finding);
  }
  if (!found.empty()) return found;
  for (const Finding& finding : findings) {
    for (Finding& core : cores_of(finding)) {
      // A ruling can give one core to several implementations.
      if (!starts(core.core) || std::ranges::count(found, core.core, &Finding::id) > 0) continue;
      core.id = core.core;
      core.cases = finding.cases;
      core.estimated = finding.estimated;
      core.novelty = finding.novelty;
      found.push_back(std::move(core));
    }
  }
  if (!found.empty()) return found;
  for (const Finding& finding : findings) {
    // The input of one earlier finding may hold several causes. The firmest stands for it.
    if (std::ranges::any_of(former_ids_of(finding), starts)) return {finding};
  }
  return {};
}

}  // namespace outvote
