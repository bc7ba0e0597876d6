#include "oracle/rulings/carry.h"

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"
#include "voting/rulings/ruling.h"

namespace outvote {

Example for_members(const Example& example, const std::vector<Member>& from,
                    const std::vector<Member>& to, const Judge& judge) {
  Example mapped{example.subject, example.step};
  for (const Member& member : to) {
    const std::optional<std::size_t> own = find_member(from, member.name);
    mapped.answers.push_back(own ? example.answers[*own] : Answer{Status::absent, "not asked"});
  }
  sign_anew(judge, mapped);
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

Cause for_members(Cause cause, const std::vector<Member>& from, const std::vector<Member>& to,
                  const Judge& judge) {
  cause.smallest = for_members(cause.smallest, from, to, judge);
  cause.original = for_members(cause.original, from, to, judge);
  cause.set_aside = for_members(cause.set_aside, from, to);
  cause.confirmation.inconsistent = for_members(cause.confirmation.inconsistent, from, to);
  if (cause.trigger && cause.trigger->near_miss) {
    cause.trigger->near_miss = for_members(*cause.trigger->near_miss, from, to, judge);
  }
  return cause;
}

MemberList changed_members(const Example& before, const Example& now, const Judge& judge) {
  MemberList changed = participants(now.signature);
  std::erase_if(changed, [&](std::size_t member) {
    return before.step == now.step &&
           same_but_for_masks(judge, before.answers[member].view(), now.answers[member].view());
  });
  return changed;
}

std::optional<Cause> with_answers(Cause cause, Example now, const Judge& judge) {
  const MemberList changed = changed_members(cause.smallest, now, judge);
  const std::vector<MemberList> camps = camps_of(effective_signature(cause, judge));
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
      answer.log = cause.smallest.answers[member].log;
    }
  }
  now.subject = std::move(cause.smallest.subject);
  cause.smallest = std::move(now);
  std::erase_if(cause.set_aside, [&](std::size_t member) {
    return contains(changed, member) || abstains(cause.smallest.signature, member);
  });
  if (!effective_signature(cause, judge).divergent()) return std::nullopt;
  return cause;
}

}  // namespace outvote
