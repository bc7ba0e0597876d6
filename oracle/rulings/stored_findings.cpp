#include "oracle/rulings/stored_findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "oracle/spec/scoring.h"
#include "voting/rulings/variants.h"

namespace outvote {

std::vector<std::string> StoredFinding::names(const MemberList& list) const {
  std::vector<std::string> names;
  for (const std::size_t member : list) names.push_back(members[member].name);
  return names;
}

FindingLookup::FindingLookup(Store& store, const Spec& spec, const Scorecard& latest)
    : store_(store), spec_(spec), latest_(latest), runs_(load_run_ids(store)) {}

FindingLookup::Found FindingLookup::find(const std::string& prefix) {
  for (auto run = runs_.rbegin(); run != runs_.rend() && !prefix.empty(); ++run) {
    const bool is_latest = run == runs_.rbegin();
    if (!is_latest && !earlier_.contains(*run))
      earlier_.emplace(*run, score_run(store_, *run, spec_));
    const Scorecard& card = is_latest ? latest_ : earlier_.at(*run);
    std::vector<Finding> found = find_by_id(card.findings, prefix);
    if (found.size() == 1) return {std::move(found.front()), &card};
    if (found.empty()) continue;
    throw Error(fmt::format("'{}' is the start of several ids, such as {} and {}; give more of it",
                            prefix, found[0].id, found[1].id));
  }
  throw Error(fmt::format("no stored finding has an id that starts with '{}'", prefix));
}

std::vector<StoredFinding> select_findings(Store& store, const Spec& spec,
                                           const std::vector<std::string>& prefixes) {
  const Scorecard latest = score_run(store, load_run_ids(store).back(), spec);
  std::vector<StoredFinding> selected;
  if (prefixes.empty()) {
    for (const Finding& finding : latest.findings)
      selected.push_back({finding, latest.run.members});
  }
  FindingLookup lookup(store, spec, latest);
  for (const std::string& prefix : prefixes) {
    FindingLookup::Found found = lookup.find(prefix);
    const auto is_it = [&](const StoredFinding& one) { return one.finding.id == found.finding.id; };
    if (std::ranges::any_of(selected, is_it)) continue;
    selected.push_back(
        {std::move(found.finding), found.card->run.members, found.card->run.left_out});
  }
  return selected;
}

std::vector<StoredFinding> select_open_findings(const Register& history) {
  std::vector<StoredFinding> selected;
  for (const auto& [id, entry] : history.entries) {
    if (!is_open(entry.state)) continue;
    selected.push_back({entry.finding, history.runs[entry.last_run].info.members});
    for (const PastCore& past : entry.unasked) {
      selected.push_back({past.core, history.runs[past.run].info.members});
      if (!past.core.core.empty()) selected.back().finding.id = past.core.core;
    }
  }
  return selected;
}

Answer portable(const Answer& answer, const PanelConfig& panel) {
  const bool keeps_text = answer.status == Status::ok || panel.compare.error_class;
  return {answer.status, keeps_text ? answer.value : ""};
}

}  // namespace outvote
