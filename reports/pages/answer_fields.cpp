#include "reports/pages/answer_fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/text/excerpt.h"
#include "reports/text/lists.h"
#include "reports/wording/vote_wording.h"

namespace outvote {
namespace {

constexpr std::size_t longest_verb = 40;
constexpr ExcerptOptions value_room{.width = 700, .lines = 14};
constexpr std::size_t difference_width = 70;
constexpr std::size_t differences_shown = 16;

bool won(const Party& party, const Verdict& verdict) {
  return party.camp && party.camp == verdict.winner;
}

/// On a team's page, each of its members concerned has its very own answer shown. Elsewhere the
/// first outlier leads, so that it stands beside the winning camp.
std::vector<Party> ordered_parties(const Vote& vote, const PageContext& context) {
  const auto is_concerned = [&](std::size_t member) {
    const bool disputes =
        vote.verdict.kind == VerdictKind::disputed && answered(vote.example.answers[member].status);
    return context.members()[member].team == context.team &&
           (vote.verdict.blames(member) || disputes);
  };
  std::vector<Party> leading;
  std::vector<Party> others;
  for (Party party : parties(vote)) {
    for (const std::size_t member : party.members) {
      if (is_concerned(member)) leading.push_back({{member}, party.camp});
    }
    std::erase_if(party.members, is_concerned);
    if (party.members.empty()) continue;
    const bool leads = !context.team && leading.empty() &&
                       vote.verdict.kind == VerdictKind::outlier &&
                       vote.verdict.blames(party.speaker());
    if (leads) {
      leading.push_back(party);
    } else {
      others.insert(won(party, vote.verdict) ? others.begin() : others.end(), party);
    }
  }
  leading.insert(leading.end(), others.begin(), others.end());
  return leading;
}

std::string role(const Party& party, const Finding& finding, const PageContext& context) {
  const Verdict& verdict = finding.vote.verdict;
  const bool blamed = verdict.blames(party.speaker());
  const bool featured = blamed || (party.camp && verdict.kind == VerdictKind::disputed);
  if (featured && context.members()[party.speaker()].team == context.team) return "Yours";
  if (blamed) {
    if (topic_of(finding) == Topic::unconfirmed) return "Dissent";
    if (context.team) return "Also blamed";
    return party.members.size() == 1 ? "Outlier" : "Outliers";
  }
  if (std::ranges::count(finding.excused, party.speaker()) > 0) return "Excused";
  if (std::ranges::count(finding.set_aside, party.speaker()) > 0) return "Set aside";
  if (!party.camp) return "No vote";
  if (finding.ruling && finding.ruling->kind == Ruling::Kind::allow) return "Allowed";
  if (!won(party, verdict)) return "Camp " + std::to_string(*party.camp + 1);
  if (verdict.basis == Basis::reference) return "The reference's camp";
  if (verdict.basis == Basis::failures || verdict.basis == Basis::inconsistency) return "The rest";
  return verdict.ruled() ? "Ruled right" : "The majority";
}

std::string_view tone(const Party& party, const Finding& finding) {
  const Verdict& verdict = finding.vote.verdict;
  if (verdict.blames(party.speaker())) return charged(finding).empty() ? "open" : "bad";
  if (!party.camp) return "faint";
  return won(party, verdict) || is_clarified(finding) ? "good" : "open";
}

Excerpt value_excerpt(const Answer& answer, const Answer* rival) {
  if (answer.status != Status::ok) {
    const BytesView text = BytesView(answer.value);
    const std::size_t size = text.find_last_not_of(" \r\n") + 1;
    return size == 0 ? Excerpt() : message_excerpt(text.substr(0, size), value_room);
  }
  ExcerptOptions options = value_room;
  if (rival != nullptr) options.focus = first_difference(answer.value, rival->value);
  return excerpt(answer.value, options);
}

/// `places` is in how many the comparison saw a difference. Far more marks than that would point
/// at what it sets aside, such as the order of keys, so then there are none.
Block marked_value(const Answer& answer, const Answer* rival, std::size_t places) {
  Block block{value_excerpt(answer, rival).text};
  if (rival == nullptr || answer.status != Status::ok || rival->status != Status::ok) return block;
  block.marks = differing_stretches(block.text, value_excerpt(*rival, &answer).text);
  if (places > 0 && block.marks.size() > 2 * places) block.marks.clear();
  return block;
}

std::size_t fields_that_differ(const Vote& vote, std::size_t member) {
  if (member >= vote.differences.size()) return 0;
  return std::ranges::count_if(vote.differences[member], [](const Difference& difference) {
    return difference.kind == Difference::Kind::field && !difference.where.empty();
  });
}

void add_differences(Fields& fields, const VoteWording& wording, std::size_t member) {
  const std::vector<VoteWording::Contrast> all = wording.contrasts(member, difference_width);
  Fields::List list(std::min(all.size(), differences_shown));
  for (std::size_t at = 0; at < list.size(); ++at) {
    const auto& [place, actual, expected] = all[at];
    list[at].set("difference", wording.difference(all[at]));
    list[at].set("place", place);
    list[at].set("actual", Block{actual, differing_stretches(actual, expected)});
    list[at].set("expected", Block{expected, differing_stretches(expected, actual)});
  }
  const std::size_t rest = all.size() - list.size();
  fields.text("more_differences", rest == 0 ? "" : "and " + counted(rest, "more difference"));
  fields.set("yardstick", list.empty() ? Phrase() : wording.yardstick());
  fields.text("yardstick_tone", wording.expected() == nullptr ? "open" : "good");
  fields.list("differences", std::move(list));
}

/// `lead` is the member that the page is about: the winning camp's answer is set against its.
Fields party_fields(const Party& party, std::size_t lead, const Finding& finding,
                    const VoteWording& wording, const PageContext& context) {
  const Vote& vote = finding.vote;
  const std::size_t speaker = party.speaker();
  const Answer& answer = vote.example.answers[speaker];
  std::size_t rival = baseline(vote).value_or(lead);
  const bool is_baseline = party.camp == vote.verdict.winner.value_or(0);
  if (is_baseline) {
    const std::vector<Camp>& camps = vote.verdict.camps;
    rival = lead == speaker && camps.size() > 1 ? camps[1].members.front() : lead;
  }
  const Answer* other = rival == speaker ? nullptr : &vote.example.answers[rival];
  if (wording.unmet_ruling() != nullptr) other = wording.unmet_ruling();
  const VoteWording::Reply reply = wording.reply(speaker, reply_width, rival);
  const bool named = !context.members()[speaker].name.empty();

  Fields fields;
  fields.text("role", role(party, finding, context));
  fields.text("tone", tone(party, finding));
  fields.set("names", name_list(party.members, context.members()));
  fields.set("speaker", is_unanimous(party, vote) ? Phrase()
                        : named                   ? name_list({speaker}, context.members())
                                                  : Phrase("one of them"));
  fields.set("reply", reply.phrase);
  fields.set("reply_cut", reply.cut);
  fields.text("verb", verb(answer));
  fields.set("value",
             marked_value(answer, other, fields_that_differ(vote, is_baseline ? rival : speaker)));
  fields.set("value_cut", value_excerpt(answer, other).cut);
  if (is_long(answer)) {
    fields.text("reply_size", counted(answer.value.size(), "byte"));
    fields.set("reply_link", context.link(context.layout.answer(finding, speaker), answer.value));
  }
  add_differences(fields, wording, speaker);
  return fields;
}

/// The answer that a ruling asks for and nobody gives.
Fields ruled_fields(const Answer& ruled, const Answer& rival, const Finding& finding,
                    const PageContext& context) {
  const bool is_value = ruled.status == Status::ok;
  const Excerpt shown = excerpt(ruled.value, {.width = reply_width - longest_verb,
                                              .focus = first_difference(ruled.value, rival.value)});
  Fields fields;
  fields.text("role", "Expected by " + std::string(authority(finding.vote.verdict)));
  fields.text("tone", "good");
  fields.text("names", "nobody gives this");
  fields.set("reply",
             is_value ? Phrase("must return ").quote(shown.text) : Phrase("must refuse it"));
  fields.set("reply_cut", is_value && shown.cut);
  fields.text("verb", is_value ? "must return" : "must refuse it");
  fields.set("value", is_value ? marked_value(ruled, &rival, 0) : Block());
  fields.set("value_cut", is_value && value_excerpt(ruled, &rival).cut);
  fields.text("reply_size", counted(ruled.value.size(), "byte"));
  fields.set("reply_link", context.link(Layout::ruled_answer(finding), ruled.value));
  return fields;
}

}  // namespace

MemberList featured_members(const Vote& vote) {
  MemberList list;
  for (const Party& party : parties(vote)) {
    const bool disputes = party.camp && vote.verdict.kind == VerdictKind::disputed;
    for (const std::size_t member : party.members) {
      if (member == party.speaker() || vote.verdict.blames(member) || disputes) {
        list.push_back(member);
      }
    }
  }
  std::sort(list.begin(), list.end());
  return list;
}

bool is_long(const Answer& answer) {
  return excerpt(answer.value, {.width = reply_width - longest_verb}).cut ||
         excerpt(answer.value, value_room).cut;
}

Fields::List answer_fields(const Finding& finding, const VoteWording& wording,
                           const PageContext& context) {
  const std::vector<Party> ordered = ordered_parties(finding.vote, context);
  Fields::List list;
  for (const Party& party : ordered) {
    const std::size_t lead = ordered.front().speaker();
    list.push_back(party_fields(party, lead, finding, wording, context));
    if (const Answer* ruled = wording.unmet_ruling(); ruled != nullptr && list.size() == 1) {
      list.push_back(ruled_fields(*ruled, finding.vote.example.answers[lead], finding, context));
    }
  }
  return list;
}

Fields::List ballot_fields(const Finding& finding) {
  const Verdict& verdict = finding.vote.verdict;
  Fields::List list;
  for (std::size_t camp = 0; camp < verdict.camps.size(); ++camp) {
    const Party party{verdict.camps[camp].members, camp};
    Fields& fields = *list.emplace(won(party, verdict) ? list.begin() : list.end());
    fields.text("tone", tone(party, finding));
    fields.text("votes", vote_count(verdict.camps[camp].votes));
  }
  return list;
}

}  // namespace outvote
