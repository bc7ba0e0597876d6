#include "oracle/rulings/stored_findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/model/error.h"
#include "oracle/rulings/review.h"
#include "voting/variants.h"

namespace outvote {
namespace {

/// Scores each run at most once, and only if it is looked at.
class Archive {
 public:
  Archive(Store& store, const Panel& panel)
      : store_(store), panel_(panel), runs_(load_run_ids(store)) {}

  std::vector<StoredFinding> latest() { return starting_with("", runs_.back()); }

  StoredFinding find(const std::string& prefix) {
    for (auto run = runs_.rbegin(); run != runs_.rend() && !prefix.empty(); ++run) {
      std::vector<StoredFinding> found = starting_with(prefix, *run);
      if (found.size() == 1) return std::move(found.front());
      if (found.empty()) continue;
      throw Error(fmt::format("several ids start with '{}', such as {} and {}", prefix,
                              found[0].finding.id, found[1].finding.id));
    }
    throw Error(fmt::format("no stored finding has an id that starts with '{}'", prefix));
  }

 private:
  std::vector<StoredFinding> starting_with(const std::string& prefix, RunId run) {
    if (!cards_.contains(run))
      cards_.emplace(run, score_run(store_, run, panel_, RankBy::outliers));
    const Scorecard& card = cards_.at(run);
    std::vector<StoredFinding> found;
    for (Finding& finding :
         prefix.empty() ? std::vector(card.findings) : find_by_id(card.findings, prefix)) {
      found.push_back({std::move(finding), card.run.members});
    }
    return found;
  }

  Store& store_;
  const Panel& panel_;
  std::vector<RunId> runs_;
  std::map<RunId, Scorecard> cards_;
};

}  // namespace

std::vector<std::string> StoredFinding::names(const MemberList& list) const {
  std::vector<std::string> names;
  for (const std::size_t member : list) names.push_back(members[member].name);
  return names;
}

std::vector<StoredFinding> select_findings(Store& store, const Panel& panel,
                                           const std::vector<std::string>& prefixes) {
  Archive archive(store, panel);
  if (prefixes.empty()) return archive.latest();
  std::vector<StoredFinding> selected;
  for (const std::string& prefix : prefixes) {
    StoredFinding found = archive.find(prefix);
    const auto is_it = [&](const StoredFinding& one) { return one.finding.id == found.finding.id; };
    if (std::none_of(selected.begin(), selected.end(), is_it)) selected.push_back(std::move(found));
  }
  return selected;
}

std::optional<std::size_t> find_member(const std::vector<Member>& members,
                                       const std::string& name) {
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (members[member].name == name) return member;
  }
  return std::nullopt;
}

Answer portable(const Answer& answer, const Panel& panel) {
  const bool keeps_text = answer.status == Status::ok || panel.compare.error_class;
  return {answer.status, keeps_text ? answer.value : ""};
}

}  // namespace outvote
