#include "voting/scoring/listing.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/findings/grouping.h"
#include "voting/rulings/variants.h"
#include "voting/tally.h"

namespace outvote {
namespace {

/// One that disagrees with itself is at fault whatever the others say, and raises no question.
Verdict verdict_on(const CoreRecord& core_record, const Judge& judge) {
  Verdict verdict = judge.decide(effective_signature(core_record));
  const MemberList& inconsistent = core_record.confirmation.inconsistent;
  if (inconsistent.empty() ||
      (verdict.kind == VerdictKind::outlier && verdict.outliers == inconsistent)) {
    return verdict;
  }
  // If a clear majority carries state over in the same way, then the spec means it to.
  const bool stateful = core_record.confirmation.stability == Stability::stateful;
  if (stateful && verdict.winner && !verdict.blames(inconsistent[0])) return verdict;

  return blame_inconsistent(verdict, inconsistent);
}

/// A ruling names a core by its input, or by an id that the core has as an alias.
std::vector<Sameness> same_by_person(std::span<const FiledRuling> rulings,
                                     const RunRecord& record) {
  std::vector<Sameness> all;
  for (const FiledRuling& ruling : rulings) {
    if (ruling.kind != Ruling::Kind::same) continue;
    for (const CoreRecord& core : record.cores) {
      const bool is_theirs =
          !core.owner || ruling.only.empty() ||
          std::ranges::count(ruling.only, record.run.members[*core.owner].name) > 0;
      if (is_theirs && (record.aliases.contains({core.id, ruling.finding, false}) ||
                        record.aliases.contains({core.id, ruling.finding, true}) ||
                        same_input(deciding_part(core.smallest), ruling.subject))) {
        all.push_back({core.id, ruling.same_as});
      }
    }
  }
  return all;
}

void add_finding(const std::string& id, std::vector<Finding> cores,
                 std::vector<Finding>& findings) {
  std::erase_if(cores, [](const Finding& core) { return !core.vote.verdict.open(); });
  if (cores.empty()) return;
  for (Finding& core : cores) core.group = id;
  const double first_seen = std::ranges::min_element(cores, {}, &Finding::first_seen)->first_seen;
  findings.emplace_back(joined_under(id, std::move(cores), 0)).first_seen = first_seen;
}

void add_stand_ins(const Division& division, std::span<const Member> members, const Judge& judge,
                   std::vector<Finding>& findings) {
  std::map<std::string, std::vector<Finding>> kinds;
  std::set<std::string_view> seen;
  for (const auto& [symptom, core] : division.stand_ins) {
    if (!seen.insert(core.id).second) continue;
    const std::string id =
        id_of({"unconfirmed", symptom.outvoted ? members[symptom.member].name : "",
               to_string(symptom.own), to_string(symptom.other)});
    Finding& finding = kinds[id].emplace_back(make_finding(core, judge));
    finding.joined_by = JoinedBy::reason;
    // The id that it had in the reports of store formats 1 to 4.
    finding.former_ids = {
        fmt::format("{:010x}", hash_bytes(core.smallest.signature.bytes()) >> 24)};
  }
  for (auto& [id, cores] : kinds) {
    std::ranges::stable_sort(
        cores, {}, [](const Finding& core) { return core.vote.example.subject.input.size(); });
    add_finding(id, std::move(cores), findings);
  }
}

}  // namespace

Finding make_finding(const CoreRecord& core_record, const Judge& judge) {
  Vote vote = make_vote(judge, core_record.smallest, verdict_on(core_record, judge));
  for (const std::size_t member : core_record.set_aside) vote.differences[member].clear();
  return {.id = core_record.id,
          .implementation = core_record.owner,
          .suspects = core_record.location.value_or(Location()).suspects,
          .vote = std::move(vote),
          .original = core_record.original,
          .confirmation = core_record.confirmation,
          .minimal = core_record.minimal,
          .description = core_record.description,
          .first_seen = core_record.first_seen,
          .trigger = core_record.trigger,
          .core = core_record.id,
          .set_aside = core_record.set_aside};
}

std::vector<Finding> list_findings(const RunRecord& record, const Division& division,
                                   const Judge& judge, std::span<const FiledRuling> rulings) {
  std::vector<Finding> findings;
  for (const Group& group : group_cores(record, judge, same_by_person(rulings, record))) {
    std::vector<Finding> cores;
    for (const Group::Core& core : group.cores) {
      Finding& finding = cores.emplace_back(make_finding(*core.record, judge));
      finding.joined_by = core.joined_by;
      finding.former_ids = core.aliases;
    }
    std::ranges::copy(group.former_ids, std::back_inserter(cores[0].former_ids));
    add_finding(group.id, std::move(cores), findings);
  }
  add_stand_ins(division, record.run.members, judge, findings);
  return findings;
}

}  // namespace outvote
