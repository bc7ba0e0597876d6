#include "voting/register/register_builder.h"

#include <algorithm>

#include "voting/rulings/variants.h"

namespace outvote {
namespace {

/// Finds the histories that have had a core.
class CoreIndex {
 public:
  void add(const std::string& id, const Finding& core) {
    if (!core.core.empty()) by_core_.emplace(core.core, id);
    by_input_.emplace(input_key(core), std::pair(id, core.trigger.has_value()));
    for (const Finding& variant : core.variants) add(id, variant);
  }

  /// Two cores with triggers may be two faults on one input, so those must have one id.
  void find(const Finding& core, std::map<std::string, bool>& shares_core) const {
    for (auto [one, end] = by_core_.equal_range(core.core); one != end; ++one) {
      shares_core[one->second] = true;
    }
    for (auto [one, end] = by_input_.equal_range(input_key(core)); one != end; ++one) {
      const auto& [id, has_trigger] = one->second;
      if (!has_trigger || !core.trigger) shares_core[id] = true;
    }
    for (const Finding& variant : core.variants) find(variant, shares_core);
  }

 private:
  std::multimap<std::string, std::string> by_core_;
  std::multimap<std::uint64_t, std::pair<std::string, bool>> by_input_;
};

/// Empty for a question.
std::string name_of(const Finding& finding, const RegisteredRun& run) {
  return finding.implementation ? run.info.members[*finding.implementation].name : "";
}

void rename_findings(const std::map<std::string, std::string>& new_ids,
                     std::vector<RegisteredRun>& runs) {
  for (RegisteredRun& run : runs) {
    for (RegisterEvent& event : run.events) {
      const auto new_id = new_ids.find(event.finding);
      if (new_id != new_ids.end()) event.finding = new_id->second;
    }
    for (auto& [team, ids] : run.open_by_team) {
      for (const auto& [former, new_id] : new_ids) {
        if (ids.erase(former) > 0) ids.insert(new_id);
      }
    }
  }
}

}  // namespace

RegisterBuilder::Histories RegisterBuilder::follow_findings(const std::vector<Finding*>& findings) {
  CoreIndex index;
  for (const auto& [id, history] : histories_) {
    index.add(id, history.entry().finding);
    for (const PastCore& past : history.entry().unasked) index.add(id, past.core);
  }
  std::set<std::string> taken;
  for (const Finding* finding : findings) taken.insert(finding->id);

  Histories next;
  std::map<std::string, std::string> new_ids;
  for (Finding* finding : findings) {
    std::map<std::string, bool> shares_core = {{finding->id, false}};
    for (const std::string& id : former_ids_of(*finding)) shares_core.emplace(id, false);
    index.find(*finding, shares_core);
    std::vector<FindingHistory::Predecessor> predecessors;
    for (const auto& [id, shares] : shares_core) {
      const auto history = histories_.find(id);
      if (history == histories_.end()) continue;
      // A rival's finding on the same input has a history of its own.
      const RegisterEntry& entry = history->second.entry();
      const std::string earlier = name_of(entry.finding, runs_[entry.last_run]);
      const std::string own = name_of(*finding, runs_.back());
      if (id != finding->id && !earlier.empty() && earlier != own) continue;
      const bool renamed = taken.insert(id).second;
      if (renamed) new_ids[id] = finding->id;
      predecessors.push_back({&history->second, shares, renamed || id == finding->id});
    }
    next.emplace(finding->id, FindingHistory(*finding, predecessors, runs_));
  }
  for (auto& [id, history] : histories_) {
    if (!taken.contains(id)) next.emplace(id, std::move(history));
  }
  if (!new_ids.empty()) rename_findings(new_ids, runs_);
  return next;
}

std::set<std::string> RegisterBuilder::departed() const {
  std::set<std::string> names;
  if (!runs_.back().info.whole_panel) return names;
  for (const RegisteredRun& run : runs_) {
    for (const Member& member : run.info.members) {
      if (!in_panel_(member.name)) names.insert(member.name);
    }
  }
  return names;
}

void RegisterBuilder::enter_run(std::size_t number, Scorecard& card,
                                std::span<const RuledInput> asked, const Rulebook& rulebook) {
  runs_.push_back({number, card.run});
  std::vector<Finding*> confirmed;
  for (Finding& finding : card.findings) {
    // The id of an unconfirmed one stands for a kind of symptom, which any number of bugs share.
    if (finding.confirmation.stability != Stability::unconfirmed) confirmed.push_back(&finding);
  }
  histories_ = follow_findings(confirmed);

  const std::vector<const Finding*> listed(confirmed.begin(), confirmed.end());
  const CureCheck cures(rulebook, listed, asked, departed());
  std::vector<FindingHistory> fixed;
  for (auto& [id, history] : histories_) {
    std::ranges::move(history.check(cures, runs_), std::back_inserter(fixed));
  }
  for (FindingHistory& history : fixed) {
    const std::string id = history.entry().finding.id;
    histories_.emplace(id, std::move(history));
  }
  note_open();
}

void RegisterBuilder::enter_repeat(std::size_t number, RunInfo run) {
  runs_.push_back({number, std::move(run), {}, runs_.back().open_by_team});
}

void RegisterBuilder::enter_replay(const std::string& finding, const Replay& replay) {
  const auto history = histories_.find(finding);
  if (history == histories_.end()) return;
  history->second.enter_replay(replay, runs_);
  note_open();
}

void RegisterBuilder::mark_told() {
  for (auto& [id, history] : histories_) {
    if (history.entry().last_run + 1 == runs_.size()) history.mark_told();
  }
}

void RegisterBuilder::note_open() {
  RegisteredRun& run = runs_.back();
  run.open_by_team.clear();
  for (const Member& member : run.info.members) run.open_by_team[member.team];
  for (const auto& [id, history] : histories_) {
    for (const Involvement& part : history.entry().parts) {
      if (is_open(part.state)) run.open_by_team[part.team].insert(id);
    }
  }
}

Register RegisterBuilder::result() const {
  Register all{runs_};
  for (const auto& [id, history] : histories_) all.entries.emplace(id, history.entry());
  return all;
}

}  // namespace outvote
