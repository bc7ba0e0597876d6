#include "core/findings/grouping.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/findings/pattern.h"
#include "core/model/byte_class.h"
#include "core/suspects/resemblance.h"

namespace outvote {
namespace {

// A repair or a reason joins two findings only if some core of each has at least this likeness in
// the code. One repair often cures two faults by chance, while a telling reason seldom names two.
constexpr double least_likeness_for_repair = 0.2;
constexpr double least_likeness_for_reason = 0.05;

auto plainness(const CoreRecord& record) {
  const BytesView input = record.smallest.subject.input;
  return std::tuple(!record.minimal, record.set_aside.size(), input.size(),
                    std::ranges::count_if(input, std::not_fn(is_alphanumeric)), input,
                    std::string_view(record.id));
}

Bytes place_of(const CoreRecord& record) {
  return record.trigger ? record.trigger->place : Bytes();
}

/// Whether its trigger is a part of a program. There a repair names the node that goes wrong, which
/// says more than coverage: each operator around that node has rare branches of its own.
bool is_of_nodes(const CoreRecord& record) {
  const Pattern pattern = decode_pattern(record.trigger ? record.trigger->pattern : "");
  return std::ranges::any_of(pattern.needs, [](const auto& need) { return !need.rule.empty(); });
}

/// Joins cores on their evidence, the firmest first. `cores` are in the order of plainness.
class CoreJoiner {
 public:
  CoreJoiner(const std::vector<const CoreRecord*>& cores, const RunRecord& record)
      : cores_(cores), record_(record), resemblances_(resemblances(cores)), joins_(cores.size()) {
    for (const CoreRecord* core : cores) indices_.emplace(core->id, indices_.size());
  }

  Joins join(const Judge& judge, std::span<const Sameness> by_person) && {
    for (const Resemblance& pair : resemblances_) {
      if (pair.is_one_fault) joins_.join(pair.other, pair.plainer, JoinedBy::suspect);
    }
    join_by_reasons(judge);
    join_by_repairs();
    join_heads();
    for (const auto& [id, label] : by_person) {
      const auto index = indices_.find(id);
      if (index == indices_.end()) continue;
      const std::size_t owner = cores_[index->second]->owner.value_or(SIZE_MAX);
      joins_.join_by_key(index->second, fmt::format("{}\n{}", owner, label), JoinedBy::person);
    }
    return std::move(joins_);
  }

 private:
  void join_by_reasons(const Judge& judge) {
    const Reasons reasons(record_.run.members, record_.refusals);
    for (std::size_t index = 0; index < cores_.size(); ++index) {
      const CoreRecord& core = *cores_[index];
      // What a flaky member says varies, and earlier formats were grouped without reasons.
      if (core.shared || !core.confirmation.shows_at_once()) continue;
      const Verdict verdict = judge.decide(effective_signature(core));
      std::vector<std::string> telling = reasons.telling(judge, core.smallest, verdict, core.owner);
      if (core.owner) {
        const MemberList lead = leading_camp(verdict, record_.run.members);
        telling.push_back(kinds_that_differ(core.listings, *core.owner, lead));
      }
      for (const std::string& reason : telling) join_by_key(index, reason, JoinedBy::reason);
    }
  }

  void join_by_repairs() {
    for (std::size_t index = 0; index < cores_.size(); ++index)
      join_by_key(index, place_of(*cores_[index]), JoinedBy::repair);
    for (std::size_t index = 0; index < cores_.size(); ++index) {
      for (const std::string& id : cores_[index]->cured_with) {
        const auto other = indices_.find(id);
        if (other != indices_.end() && cores_[other->second]->owner == cores_[index]->owner)
          try_to_join(index, other->second, JoinedBy::repair);
      }
    }
  }

  /// Joins each finding to one earlier finding, if its head holds a core of that one.
  void join_heads() {
    for (const Resemblance& pair : resemblances_) {
      if (pair.holds_plainer && joins_.is_first(pair.other) && !is_of_nodes(*cores_[pair.other]))
        joins_.join(pair.other, pair.plainer, JoinedBy::suspect);
    }
  }

  /// Joins it to the first earlier core of its party with that key that will have it.
  void join_by_key(std::size_t index, const std::string& key, JoinedBy evidence) {
    if (key.empty()) return;
    auto& heads = heads_[{party_of(*cores_[index], record_.run.members), key, evidence}];
    const auto joins = [&](std::size_t head) { return try_to_join(index, head, evidence); };
    if (std::ranges::none_of(heads, joins)) heads.push_back(index);
  }

  /// It fails if the code sets their findings apart. Say `<1` and `~1` each match too many
  /// versions, in `matches_less` and `matches_tilde`. Another number cures both, yet they are two
  /// bugs.
  bool try_to_join(std::size_t one, std::size_t other, JoinedBy evidence) {
    const double least =
        evidence == JoinedBy::reason ? least_likeness_for_reason : least_likeness_for_repair;
    const auto links = [&](const Resemblance& pair) {
      const auto is_between = [&](std::size_t a, std::size_t b) {
        return joins_.are_joined(pair.plainer, a) && joins_.are_joined(pair.other, b);
      };
      return pair.likeness >= least && (is_between(one, other) || is_between(other, one));
    };
    const bool may_join = joins_.are_joined(one, other) || !is_located(one) || !is_located(other) ||
                          (evidence == JoinedBy::repair && is_of_nodes(*cores_[one])) ||
                          std::ranges::any_of(resemblances_, links);
    if (may_join) joins_.join(one, other, evidence);
    return may_join;
  }

  /// Whether some core that is joined to this one so far has a footprint.
  bool is_located(std::size_t one) const {
    for (std::size_t index = 0; index < cores_.size(); ++index) {
      if (joins_.are_joined(index, one) && has_footprint(*cores_[index])) return true;
    }
    return false;
  }

  const std::vector<const CoreRecord*>& cores_;
  const RunRecord& record_;
  const std::vector<Resemblance> resemblances_;
  std::map<std::string_view, std::size_t> indices_;
  std::map<std::tuple<std::string, std::string, JoinedBy>, std::vector<std::size_t>> heads_;
  Joins joins_;
};

/// `groups` have their own ids, and the plainest comes first.
void apply_aliases(std::vector<Group>& groups, const std::set<Alias>& aliases) {
  std::set<std::string> taken;
  std::vector<std::vector<std::string>> claims;
  for (Group& group : groups) {
    std::vector<std::string>& ids = claims.emplace_back();
    for (Group::Core& core : group.cores) {
      for (auto alias = aliases.lower_bound({core.record->id});
           alias != aliases.end() && alias->core == core.record->id; ++alias) {
        if (alias->kept && std::ranges::count(ids, alias->id) == 0) ids.push_back(alias->id);
        if (!alias->kept) core.aliases.push_back(alias->id);
      }
    }
    // Nobody takes from a group the id that it both had and would have anyway.
    if (std::ranges::count(ids, group.id) > 0) taken.insert(group.id);
  }
  std::vector<bool> named(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    std::vector<std::string>& ids = claims[index];
    auto kept = std::ranges::find(ids, groups[index].id);
    if (kept == ids.end()) {
      kept = std::ranges::find_if(ids, [&](const auto& id) { return taken.insert(id).second; });
    }
    named[index] = kept != ids.end();
    if (named[index]) groups[index].id = *kept;
    std::erase(ids, groups[index].id);
    groups[index].former_ids = std::move(ids);
  }
  for (std::size_t index = 0; index < groups.size(); ++index) {
    Group& group = groups[index];
    if (!named[index] && !taken.insert(group.id).second) group.id = group.cores[0].record->id;
  }
}

}  // namespace

std::string id_of(std::initializer_list<BytesView> parts) {
  std::uint64_t hash = 0;
  for (const BytesView part : parts) hash = hash_bytes(part, hash + 1);
  return fmt::format("{:010x}", hash >> 24);
}

Signature effective_signature(const CoreRecord& record) {
  return signature_without(record.smallest, record.set_aside);
}

std::string party_of(const CoreRecord& record, std::span<const Member> members) {
  if (record.owner) return members[*record.owner].name;
  std::set<std::string> camps;
  for (const MemberList& camp : camps_of(effective_signature(record))) {
    std::set<std::string_view> names;
    for (const std::size_t member : camp) names.insert(members[member].name);
    camps.insert(fmt::format("{}\n", fmt::join(names, " ")));
  }
  return fmt::format("{}", fmt::join(camps, ""));
}

Joins::Joins(std::size_t count) : edges_(count), set_of_(count) {
  std::iota(set_of_.begin(), set_of_.end(), 0);
}

void Joins::join(std::size_t one, std::size_t other, JoinedBy evidence) {
  const auto [kept, ended] = std::minmax({set_of_[one], set_of_[other]});
  if (kept != ended) std::ranges::replace(set_of_, ended, kept);
  edges_[one].emplace_back(other, evidence);
  edges_[other].emplace_back(one, evidence);
}

void Joins::join_by_key(std::size_t one, const std::string& key, JoinedBy evidence) {
  if (!key.empty()) join(one, firsts_.try_emplace(key, one).first->second, evidence);
}

std::vector<std::vector<std::size_t>> Joins::sets() const {
  std::vector<std::vector<std::size_t>> all(set_of_.size());
  for (std::size_t one = 0; one < set_of_.size(); ++one) all[set_of_[one]].push_back(one);
  std::erase(all, std::vector<std::size_t>());
  return all;
}

/// The weakest on the firmest path between them, so that all who came in with a person's word say
/// so.
JoinedBy Joins::evidence(std::size_t one, std::size_t head) const {
  std::set<std::pair<JoinedBy, std::size_t>> reached{{JoinedBy::repair, head}};
  std::set<std::size_t> done;
  while (!reached.empty()) {
    const auto [so_far, at] = reached.extract(reached.begin()).value();
    if (at == one) return so_far;
    if (!done.insert(at).second) continue;
    for (const auto& [next, own] : edges_[at]) reached.emplace(std::max(so_far, own), next);
  }
  return JoinedBy::repair;
}

std::map<std::string, std::string> refined_cores(const RunRecord& record) {
  std::map<std::string_view, const CoreRecord*> by_id;
  for (const CoreRecord& core : record.cores) by_id.emplace(core.id, &core);
  std::map<std::string, std::string> refined;
  for (const Alias& alias : record.aliases) {
    const auto rough = by_id.find(alias.id);
    const auto fine = by_id.find(alias.core);
    if (rough == by_id.end() || fine == by_id.end()) continue;
    // A run that an earlier release began has its cores twice, if it was resumed.
    const bool is_better = rough->second->shared
                               ? !fine->second->shared
                               : plainness(*fine->second) < plainness(*rough->second);
    if ((!rough->second->minimal || rough->second->shared) && is_better) {
      refined.emplace(alias.id, alias.core);
    }
  }
  for (auto& [rough, fine] : refined) {
    while (refined.contains(fine)) fine = refined.at(fine);
  }
  return refined;
}

std::vector<Group> group_cores(const RunRecord& record, const Judge& judge,
                               std::span<const Sameness> by_person) {
  const std::map<std::string, std::string> refined = refined_cores(record);
  std::set<Alias> aliases;
  for (Alias alias : record.aliases) {
    if (refined.contains(alias.core)) alias.core = refined.at(alias.core);
    aliases.insert(std::move(alias));
  }
  std::vector<const CoreRecord*> cores;
  for (const CoreRecord& core : record.cores) {
    if (!refined.contains(core.id)) cores.push_back(&core);
  }
  std::ranges::sort(cores, {}, [](const CoreRecord* core) { return plainness(*core); });

  const Joins joins = CoreJoiner(cores, record).join(judge, by_person);
  std::vector<Group> groups;
  for (const std::vector<std::size_t>& set : joins.sets()) {
    const CoreRecord& head = *cores[set[0]];
    Group& group = groups.emplace_back();
    group.id = place_of(head).empty() ? head.id
                                      : id_of({party_of(head, record.run.members), place_of(head)});
    for (const std::size_t index : set) {
      group.cores.push_back({cores[index], joins.evidence(index, set[0])});
    }
  }
  apply_aliases(groups, aliases);
  std::ranges::sort(groups, {}, &Group::id);
  return groups;
}

}  // namespace outvote
