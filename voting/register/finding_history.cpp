#include "voting/register/finding_history.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "voting/rulings/variants.h"

namespace outvote {
namespace {

using Event = RegisterEvent::Kind;
using State = FindingState;

bool is_question(const Finding& core) {
  return core.vote.verdict.open() && !core.implementation;
}

/// Many faults can end in one function that aborts, so a crash that has only its reason in common
/// with the earlier cores of its finding is news.
bool has_new_crash(const Finding& finding, const std::set<std::uint64_t>& earlier) {
  const auto is_new_crash = [&](const Finding& core) {
    return !earlier.contains(input_key(core)) &&
           core.vote.example.signature.status(*finding.implementation) == Status::crash;
  };
  bool head_is_apart = is_new_crash(finding);
  for (const Finding& variant : finding.variants) {
    const bool by_place =
        variant.joined_by == JoinedBy::reason || variant.joined_by == JoinedBy::suspect;
    if (by_place && is_new_crash(variant)) return true;
    head_is_apart &= by_place || !earlier.contains(input_key(variant));
  }
  return head_is_apart && std::ranges::any_of(finding.variants, [&](const Finding& variant) {
           return earlier.contains(input_key(variant));
         });
}

}  // namespace

FindingHistory::FindingHistory(const PastCore& fixed, std::size_t first_run)
    : entry_{.finding = fixed.core, .first_run = first_run, .last_run = fixed.run} {
  entry_.finding.id = fixed.core.core;
}

FindingHistory::FindingHistory(Finding& finding, const std::vector<Predecessor>& predecessors,
                               Runs& runs) {
  const std::vector<Member>& members = runs.back().info.members;
  const std::optional<std::size_t> member = finding.implementation;
  const std::string name = member ? members[*member].name : "";
  entry_.finding = finding;
  entry_.first_run = entry_.last_run = runs.size() - 1;

  for (const Predecessor& predecessor : predecessors) inherit(predecessor, name);
  if (member) {
    enter_blame(members[*member], finding.stands(), predecessors, runs);
    std::set<std::uint64_t> earlier;
    for (const Claim& claim : claims_) earlier.insert(input_key(claim.past->core));
    if (!earlier.empty() && has_new_crash(finding, earlier))
      unreported_.emplace(name, Novelty::fresh);
  } else {
    enter_question(predecessors, runs);
  }
  for (const Finding& core : cores_of(finding)) {
    const bool is_raised =
        member ? core.vote.verdict.blames(*member) : is_question(core) && is_question(finding);
    if (!is_raised) continue;
    claims_.push_back(
        {std::make_shared<const PastCore>(PastCore{core, entry_.last_run}), member, name});
  }
  finding.novelty = unreported_.contains(name) ? unreported_.at(name) : Novelty::known;
  entry_.finding = finding;
}

void FindingHistory::inherit(const Predecessor& predecessor, const std::string& name) {
  const FindingHistory& history = *predecessor.history;
  entry_.first_run = std::min(entry_.first_run, history.entry_.first_run);
  unreported_.insert(history.unreported_.begin(), history.unreported_.end());
  for (const Involvement& part : history.entry_.parts) {
    if (!predecessor.ends && part.name != name) continue;
    const auto own = std::ranges::find(entry_.parts, part.name, &Involvement::name);
    if (own == entry_.parts.end()) {
      entry_.parts.push_back(part);
    } else if (part.state < own->state) {
      *own = part;
    }
  }
  if (!predecessor.ends) return;
  claims_.insert(claims_.end(), history.claims_.begin(), history.claims_.end());
  fixed_.insert(history.fixed_.begin(), history.fixed_.end());
  if (history.question_)
    question_ = std::min(*history.question_, question_.value_or(*history.question_));
}

void FindingHistory::enter_blame(const Member& member, bool stands,
                                 const std::vector<Predecessor>& predecessors, Runs& runs) {
  fixed_.erase(member.name);
  auto part = std::ranges::find(entry_.parts, member.name, &Involvement::name);
  const auto had_fixed_this_core = [&](const Predecessor& predecessor) {
    const Involvement* earlier = predecessor.history->part_of(member.name);
    return predecessor.ends && predecessor.shares_core && earlier != nullptr &&
           earlier->state == State::fixed;
  };
  State state = State::open;
  if (part == entry_.parts.end()) {
    part = entry_.parts.insert(part, {member.name, member.team, State::withdrawn});
    unreported_[member.name] = Novelty::fresh;
    add_event(Event::found, member.name, runs);
  } else if (part->state == State::fixed ||
             std::ranges::any_of(predecessors, had_fixed_this_core)) {
    part->state = State::fixed;
    state = State::back;
    unreported_[member.name] = Novelty::back;
    add_event(Event::back, member.name, runs);
  } else if (part->state == State::back) {
    state = State::back;
  }
  set_state(*part, stands ? state : State::ruled, runs);
}

void FindingHistory::enter_question(const std::vector<Predecessor>& predecessors, Runs& runs) {
  const Finding& finding = entry_.finding;
  const auto is_fixed = [](const Predecessor& one) {
    return one.history->entry_.state == State::fixed;
  };
  const bool back = !predecessors.empty() && std::ranges::all_of(predecessors, is_fixed);
  if (predecessors.empty() || back) {
    unreported_[""] = back ? Novelty::back : Novelty::fresh;
    if (finding.vote.verdict.open()) add_event(back ? Event::back : Event::found, "", runs);
  }
  fixed_.erase("");
  const State open = back || question_ == State::back ? State::back : State::open;
  question_ = finding.stands() ? open : State::ruled;
}

void FindingHistory::set_state(Involvement& part, State state, const Runs& runs) const {
  if (part.state == state) return;
  const std::vector<Member>& members = runs.back().info.members;
  const std::optional<std::size_t> member = find_member(members, part.name);
  part.state = state;
  part.since = runs.size() - 1;
  part.version = member ? members[*member].version : "";
}

void FindingHistory::add_event(Event kind, const std::string& name, Runs& runs) const {
  std::vector<RegisterEvent>& events = runs.back().events;
  auto event = std::ranges::find_if(events, [&](const RegisterEvent& other) {
    return other.kind == kind && other.finding == entry_.finding.id;
  });
  if (event == events.end()) event = events.insert(event, {kind, entry_.finding.id});
  if (!name.empty() && std::ranges::count(event->names, name) == 0) event->names.push_back(name);
}

std::vector<FindingHistory> FindingHistory::check(const CureCheck& cures, Runs& runs) {
  const std::size_t latest = runs.size() - 1;
  const auto is_raised_again = [&](const Claim& claim) {
    return std::ranges::any_of(claims_, [&](const Claim& other) {
      return other.past->run == latest && other.name == claim.name;
    });
  };
  std::vector<Claim> left;
  std::map<std::string, FindingHistory> fixed_variants;
  for (const Claim& claim : claims_) {
    const Finding& core = claim.past->core;
    const std::vector<Member>& then = runs[claim.past->run].info.members;
    Cure cure = Cure::unchecked;
    if (claim.past->run != latest) {
      cure =
          claim.member ? cures.of_blame(core, then, *claim.member) : cures.of_question(core, then);
    }
    // An input that was never cut down to a core gives way to the core that it was traced to.
    const bool replaced =
        cure == Cure::persists && !(core.minimal && core.trigger) && is_raised_again(claim);
    if (cure == Cure::unchecked || (cure == Cure::persists && !replaced)) left.push_back(claim);
    if (cure != Cure::fixed) continue;
    if (!is_raised_again(claim)) {
      fixed_.insert(claim.name);
    } else if (cures.listed(core, find_member(runs.back().info.members, claim.name)) == nullptr &&
               !core.core.empty() && core.core != entry_.finding.id) {
      FindingHistory& history =
          fixed_variants.try_emplace(core.core, FindingHistory(*claim.past, entry_.first_run))
              .first->second;
      history.fixed_.insert(claim.name);
      if (claim.member) history.entry_.parts.push_back({claim.name, then[*claim.member].team});
      if (!claim.member) history.question_ = State::open;
    }
  }
  claims_ = std::move(left);
  close_unclaimed(runs);

  std::vector<FindingHistory> histories;
  for (auto& [id, history] : fixed_variants) {
    history.close_unclaimed(runs);
    histories.push_back(std::move(history));
  }
  return histories;
}

void FindingHistory::close_unclaimed(Runs& runs) {
  const auto end_of = [&](const std::string& name) {
    if (!fixed_.contains(name)) return State::withdrawn;
    add_event(Event::fixed, name, runs);
    return State::fixed;
  };
  for (Involvement& part : entry_.parts) {
    if (part.state < State::fixed && !claims(part.name)) set_state(part, end_of(part.name), runs);
  }
  // One that a ruling has settled raises nothing, and stays ruled.
  const bool settled = !entry_.finding.vote.verdict.open();
  if (question_ && *question_ < State::fixed && !claims("") && !settled) question_ = end_of("");

  const bool current = entry_.last_run + 1 == runs.size();
  for (const Claim& claim : claims_) {
    const auto is_it = [&](const PastCore& past) {
      return past.run == claim.past->run && past.core.core == claim.past->core.core;
    };
    if (current && claim.past->run != entry_.last_run &&
        std::ranges::none_of(entry_.unasked, is_it))
      entry_.unasked.push_back(*claim.past);
  }
  update_state();
}

void FindingHistory::enter_replay(const Replay& replay, Runs& runs) {
  const bool fixed = replay.outcome == Replay::Outcome::fixed;
  const bool withdrawn = replay.outcome == Replay::Outcome::withdrawn;
  if (!fixed && !withdrawn && replay.outcome != Replay::Outcome::still_there) return;
  const auto next_state = [&](State state, const std::string& name) {
    // A replay runs only the cores that one run listed.
    const bool unseen = std::ranges::any_of(claims_, [&](const Claim& claim) {
      return claim.name == name && claim.past->run != entry_.last_run;
    });
    // It takes back only what a replay has shown. A fix that a run saw is for a run to take back.
    const bool closes = fixed || withdrawn;
    if (closes ? state >= State::fixed || unseen : state < State::fixed || !claims(name)) {
      return state;
    }
    if (withdrawn) return State::withdrawn;
    if (state == State::withdrawn) return State::open;
    add_event(fixed ? Event::fixed : Event::back, name, runs);
    return fixed ? State::fixed : State::back;
  };
  for (const std::size_t concerned : replay.concerned) {
    const Member& member = replay.members[concerned];
    const auto part = std::ranges::find(entry_.parts, member.name, &Involvement::name);
    if (part == entry_.parts.end()) continue;
    const State state = next_state(part->state, member.name);
    if (state == part->state) continue;
    set_state(*part, state, runs);
    part->version = member.version;
  }
  if (question_ && replay.whole) question_ = next_state(*question_, "");
  update_state();
}

bool FindingHistory::claims(const std::string& name) const {
  return std::ranges::count(claims_, name, &Claim::name) > 0;
}

const Involvement* FindingHistory::part_of(const std::string& name) const {
  const auto part = std::ranges::find(entry_.parts, name, &Involvement::name);
  return part == entry_.parts.end() ? nullptr : &*part;
}

void FindingHistory::update_state() {
  std::set<State> states;
  for (const Involvement& part : entry_.parts) states.insert(part.state);
  if (question_) states.insert(*question_);
  if (states.empty()) states.insert(State::ruled);
  entry_.state = states.contains(State::back) ? State::back : *states.begin();
}

}  // namespace outvote
