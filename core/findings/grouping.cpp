#include "core/findings/grouping.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/findings/symptom.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

std::string id_of(std::initializer_list<std::vector<std::string>> lists) {
  std::uint64_t hash = 0;
  for (const std::vector<std::string>& parts : lists) {
    for (const std::string& part : parts) hash = hash_bytes(part, hash);
    hash = hash_bytes("", hash);
  }
  return fmt::format("{:010x}", hash >> 24);
}

bool is_latent(const CoreRecord& record) {
  return record.trigger && record.trigger->place.starts_with(latent_place);
}

}  // namespace

Signature signature_without(const Example& example, const MemberList& who, const Judge& judge) {
  if (who.empty()) return example.signature;
  std::vector<AnswerView> answers = views_of(example.answers);
  for (const std::size_t member : who) answers[member] = {Status::skip};
  Signature signature;
  judge.sign(answers, signature);
  return signature;
}

Signature effective_signature(const CoreRecord& record, const Judge& judge) {
  return signature_without(record.smallest, record.set_aside, judge);
}

Bytes dissent_of(const CoreRecord& record, std::span<const Member> members, const Judge& judge) {
  const Example& example = record.smallest;
  const Signature signature = effective_signature(record, judge);
  const std::vector<MemberList> camps = camps_of(signature);
  const BytesView input = example.subject.input;
  std::vector<std::string> lines;
  for (const std::size_t member : suspects_in(signature)) {
    const AnswerView answer = example.answers[member].view();
    std::vector<std::string> details;
    if (!is_latent(record)) details = crash_site(answer, input);
    if (answered(answer.status)) {
      details = fields_between(judge, input, example.answers[camps[0][0]].view(), answer);
    }
    lines.push_back(fmt::format("{} {} {} {}", members[member].name, to_string(answer.status),
                                to_string(signature.stage(member)), fmt::join(details, " ")));
  }
  std::ranges::sort(lines);
  // A crash is the same crash whatever the others make of the input.
  const bool answers_differ = camps.size() > 1 && has_lead(camps);
  if (answers_differ) lines.emplace_back(to_string(signature.status(camps[0][0])));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string finding_id(const CoreRecord& record, std::span<const Member> members,
                       const Judge& judge) {
  if (!record.trigger || !record.confirmation.inconsistent.empty()) return record.id;
  // Where a crash names its line, that line is its place, whichever inputs lead there.
  const Example& example = record.smallest;
  const MemberList dissenting = dissenters(effective_signature(record, judge));
  const bool located =
      !is_latent(record) && std::ranges::all_of(dissenting, [&](std::size_t member) {
        return names_a_line(crash_site(example.answers[member].view(), example.subject.input));
      });
  return id_of({{located ? "" : record.trigger->place, dissent_of(record, members, judge)}});
}

std::string core_id(const CoreRecord& record, BytesView form, std::span<const Member> members,
                    const Judge& judge) {
  return id_of({{finding_id(record, members, judge)}, {Bytes(form)}});
}

std::string unsteady_id(const CoreRecord& record, std::span<const Member> members,
                        const std::vector<std::string>& outline) {
  // One such fault may show as a crash in one run and as a wrong value in the next.
  std::vector<std::string> names;
  for (const std::size_t member : record.confirmation.inconsistent) {
    names.push_back(members[member].name + '\n');
  }
  std::ranges::sort(names);
  return id_of({{std::string(to_string(record.confirmation.stability)),
                 fmt::format("{}", fmt::join(names, ""))},
                outline});
}

std::vector<Group> group_cores(std::span<const CoreRecord> records, std::span<const Member> members,
                               const Judge& judge) {
  std::map<std::string, std::vector<const CoreRecord*>> by_id;
  for (const CoreRecord& record : records)
    by_id[finding_id(record, members, judge)].push_back(&record);
  std::vector<Group> groups;
  groups.reserve(by_id.size());
  for (auto& [id, cores] : by_id) {
    std::ranges::sort(cores, {}, [](const CoreRecord* record) {
      const BytesView input = record->smallest.subject.input;
      return std::tuple(record->set_aside.size(), input.size(), input,
                        std::string_view(record->id));
    });
    groups.push_back({id, std::move(cores)});
  }
  return groups;
}

std::vector<std::vector<std::string>> keep_ids(
    std::vector<Group>& groups, const std::multimap<std::string, std::string>& filings) {
  std::vector<std::set<std::string>> claims(groups.size());
  std::map<std::string, std::size_t> heirs;
  for (std::size_t index = 0; index < groups.size(); ++index) heirs[groups[index].id] = index;
  const auto precedence = [&](std::size_t index, const std::string& id) {
    const BytesView input = groups[index].cores.front()->smallest.subject.input;
    return std::tuple(groups[index].id != id, input.size(), input);
  };
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (const CoreRecord* record : groups[index].cores) {
      const auto [first, end] = filings.equal_range(record->id);
      for (auto filing = first; filing != end; ++filing) claims[index].insert(filing->second);
    }
    for (const std::string& id : claims[index]) {
      std::size_t& heir = heirs.try_emplace(id, index).first->second;
      if (precedence(index, id) < precedence(heir, id)) heir = index;
    }
  }

  std::vector<std::vector<std::string>> others(groups.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    std::set<std::string>& ids = claims[index];
    const auto kept = std::ranges::find_if(ids, [&](auto& id) { return heirs[id] == index; });
    if (kept != ids.end() && !ids.contains(groups[index].id)) {
      // A store that never had the finding knows it by the id that its dissent gives.
      ids.insert(std::exchange(groups[index].id, *kept));
    }
    ids.erase(groups[index].id);
    others[index].assign(ids.begin(), ids.end());
  }
  return others;
}

}  // namespace outvote
