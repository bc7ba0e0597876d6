#include "oracle/rulings/carry.h"

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"
#include "core/secrets/answers.h"
#include "voting/rulings/ruling.h"

namespace outvote {

Example for_members(const Example& example, const std::vector<Member>& from,
                    const std::vector<Member>& to, const Judge& judge) {
  Example mapped{example.subject, example.step};
  std::vector<std::optional<std::size_t>> sources;
  for (const Member& member : to) {
    const std::optional<std::size_t> own = sources.emplace_back(find_member(from, member.name));
    mapped.answers.push_back(own ? example.answers[*own] : Answer{Status::absent, "not asked"});
  }
  if (holds_mask(mapped.answers)) {
    mapped.signature = recast(example.signature, sources, Status::absent);
  } else {
    sign_anew(judge, mapped);  // The panel may compare otherwise by now.
  }
  return mapped;
}

MemberList for_members(const MemberList& list, const std::vector<Member>& from,
                       const std::vector<Member>& to) {
  MemberList mapped;
  for (const std::size_t member : list) {
    if (const auto own = find_member(to, from[member].name)) mapped = united(mapped, {*own});
  }
  return mapped;
}

CoreRecord for_members(CoreRecord record, const std::vector<Member>& from,
                       const std::vector<Member>& to, const Judge& judge) {
  record.smallest = for_members(record.smallest, from, to, judge);
  record.original = for_members(record.original, from, to, judge);
  if (record.owner) record.owner = find_member(to, from[*record.owner].name);
  record.set_aside = for_members(record.set_aside, from, to);
  record.confirmation.inconsistent = for_members(record.confirmation.inconsistent, from, to);
  if (record.trigger && record.trigger->near_miss) {
    record.trigger->near_miss = for_members(*record.trigger->near_miss, from, to, judge);
  }
  return record;
}

MemberList changed_members(const Example& before, const Example& now, const Judge& judge) {
  MemberList changed = participants(now.signature);
  std::erase_if(changed, [&](std::size_t member) {
    return before.step == now.step &&
           same_but_for_masks(judge, before.answers[member].view(), now.answers[member].view());
  });
  return changed;
}

std::optional<CoreRecord> with_answers(CoreRecord record, Example now, const Judge& judge) {
  const MemberList changed = changed_members(record.smallest, now, judge);
  const std::vector<MemberList> camps = camps_of(effective_signature(record));
  for (const std::size_t member : changed) {
    const auto has_joined = [&](std::size_t leader) {
      return !contains(changed, leader) && together(now.signature, member, leader);
    };
    if (!has_lead(camps) || std::ranges::none_of(camps[0], has_joined)) return std::nullopt;
  }
  // Only an input that is sent alone keeps the log of a plain answer, as the core has been.
  for (const std::size_t member : participants(now.signature)) {
    Answer& answer = now.answers[member];
    if (!contains(changed, member) && answer.log.empty()) {
      answer.log = record.smallest.answers[member].log;
    }
  }
  now.subject = std::move(record.smallest.subject);
  record.smallest = std::move(now);
  std::erase_if(record.set_aside, [&](std::size_t member) {
    return contains(changed, member) || abstains(record.smallest.signature, member);
  });
  if (!effective_signature(record).divergent()) return std::nullopt;
  return record;
}

}  // namespace outvote
