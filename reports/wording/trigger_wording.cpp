#include "reports/wording/trigger_wording.h"

#include <algorithm>

#include "core/model/case_parts.h"
#include "reports/text/excerpt.h"
#include "reports/text/lists.h"
#include "reports/wording/parties.h"
#include "reports/wording/vote_wording.h"

namespace outvote {
namespace {

constexpr std::size_t trigger_lines = 30;

}  // namespace

std::string trigger_text(const Finding& finding) {
  const Case& subject = finding.vote.example.subject;
  if (!finding.trigger || finding.trigger->text == subject.input) return {};
  const bool is_the_parts =
      subject.input.starts_with(parts_mark) &&
      finding.trigger->text == case_excerpt(subject.input, {.lines = trigger_lines}).text;
  return is_the_parts ? "" : first_lines(finding.trigger->text, trigger_lines).text;
}

Phrase near_miss_note(const Finding& finding, std::size_t width) {
  if (!finding.trigger || !finding.trigger->near_miss) return {};
  const Example& example = *finding.trigger->near_miss;
  const Bytes& input = example.subject.input;
  for (std::size_t member = 0; member < example.answers.size(); ++member) {
    const Answer& answer = example.answers[member];
    if (!answered(answer.status) || std::ranges::count(finding.set_aside, member) > 0) continue;
    const std::size_t focus = first_difference(input, finding.vote.example.subject.input);
    Phrase phrase(example.signature.divergent() ? "All that vote here agree on " : "All agree on ");
    if (input.empty()) phrase.say("the empty input");
    if (!input.empty())
      phrase.quote(
          case_excerpt(input, {.width = width, .focus = focus}, finding.vote.example.subject.input)
              .text);
    if (answer.status == Status::error) return phrase.say(": they refuse it.");
    return phrase.say(": they return ")
        .quote(excerpt(answer.value, {.width = width}).text)
        .say(".");
  }
  return {};
}

Phrase set_aside_note(const Finding& finding, std::span<const Member> members) {
  MemberList set_aside;
  std::ranges::set_difference(finding.set_aside, finding.excused, std::back_inserter(set_aside));
  if (set_aside.empty()) return {};
  return Phrase("Set aside: ")
      .append(name_list(set_aside, members))
      .say(". An answer that another fault accounts for, or that does not repeat, casts no vote.");
}

Phrase variant_answers(const Finding& variant, std::span<const Member> members, std::size_t width) {
  const Verdict& verdict = variant.vote.verdict;
  const VoteWording wording(variant.vote, members);
  Phrase phrase;
  Phrase winner;
  for (const Party& party : parties(variant.vote)) {
    if (!party.camp && !verdict.blames(party.speaker())) continue;
    const Answer& answer = variant.vote.example.answers[party.speaker()];
    const Phrase reply = answer.status == Status::error
                             ? Phrase(verb(answer))
                             : wording.reply(party.speaker(), width).phrase;
    if (party.camp && party.camp == verdict.winner) {
      winner = Phrase("; ").say(authority(verdict)).say(" ").append(reply);
    } else {
      phrase.say(phrase.empty() ? "" : "; ").append(name_list(party.members, members, width));
      phrase.say(" ").append(reply);
    }
  }
  return phrase.append(winner);
}

}  // namespace outvote
