#include "reports/wording/title.h"

#include <algorithm>

#include "core/model/case_parts.h"
#include "core/model/crash.h"
#include "core/model/marked_value.h"
#include "reports/text/excerpt.h"
#include "reports/wording/ruling_wording.h"

namespace outvote {
namespace {

constexpr std::size_t widest_input = 72;
constexpr std::size_t message_width = 100;

Phrase after_colon(BytesView words) {
  if (words.empty()) return {};
  return Phrase(": ").quote(excerpt(words, {.width = message_width}).text);
}

/// "gives `1` for X, not `2`". Long values are shown by the first field in which they differ, or
/// else are cut around their first difference.
Phrase wrong_value(std::size_t member, const Answer& right, const VoteWording& wording,
                   const Phrase& input) {
  const Vote& vote = wording.vote();
  const BytesView own = MarkedValue::of(vote.example.answers[member].value).body;
  const BytesView other = MarkedValue::of(right.value).body;
  const ExcerptOptions room{.width = mention_width, .focus = first_difference(own, other)};
  Excerpt given = excerpt(own, room);
  Excerpt wanted = excerpt(other, room);
  Phrase place;
  const std::vector<VoteWording::Contrast> contrasts = wording.contrasts(member, mention_width);
  if ((given.cut || wanted.cut) && !contrasts.empty() &&
      vote.differences[member][0].kind == Difference::Kind::field) {
    place = Phrase(" ").append(contrasts[0].place);
    given.text = contrasts[0].actual;
    wanted.text = contrasts[0].expected;
  }
  const auto side = [](const std::string& text) {
    return text.empty() ? Phrase("nothing") : Phrase().quote(text);
  };
  Phrase phrase = Phrase("gives ").append(side(given.text)).append(place);
  return phrase.say(" for ").append(input).say(", not ").append(side(wanted.text));
}

}  // namespace

Phrase input_in_title(const Finding& finding, std::string_view preview) {
  const Bytes& input = finding.vote.example.subject.input;
  if (input.empty()) return Phrase("the empty input");
  const Example& example = finding.vote.example;
  if (example.subject.is_sequence() && !example.subject.steps[example.step].origin.empty())
    return Phrase().quote(printable(example.subject.steps[example.step].origin));
  CaseParts parts = split_parts(input).value_or(CaseParts());
  std::erase_if(parts, [&](const CasePart& part) {
    return finding.trigger && std::ranges::count(pieces_of(finding.trigger->text, '\n'),
                                                 part.name + ": <anything>") > 0;
  });
  Phrase phrase;
  bool is_cut = parts.empty() && case_excerpt(input, {.width = widest_input}).cut;
  if (parts.empty()) phrase.quote(is_cut ? Bytes(preview) : case_excerpt(input, {}).text);
  for (const CasePart& part : parts) {
    const Excerpt shown = excerpt(part.text, {.width = widest_input});
    phrase.say(phrase.empty() ? "" : " with ").quote(shown.text);
    is_cut |= shown.cut;
  }
  return phrase.say(is_cut ? " (" + finding.id + ")" : "");
}

Phrase fault_title(const Finding& finding, std::size_t member, const VoteWording& wording,
                   const Phrase& input) {
  const Verdict& verdict = finding.vote.verdict;
  const Answer& own = finding.vote.example.answers[member];
  if (failed(own.status)) {
    Phrase phrase(own.status == Status::crash ? "crashes" : "hangs");
    phrase.say(own.stage == Stage::compile ? " while compiling " : " on ").append(input);
    return phrase.append(after_colon(crash_message(own.view())));
  }
  const Answer* right = wording.expected();
  if (right == nullptr || (finding.ruling && finding.ruling->answers.size() > 1)) {
    return Phrase(verdict.basis == Basis::inconsistency ? "gives differing answers to "
                                                        : "gives an answer that is ruled out to ")
        .append(input);
  }
  const std::vector<Difference>& differences = finding.vote.differences[member];
  if (!differences.empty() && differences[0].kind == Difference::Kind::entry) {
    return Phrase("gives another value for ")
        .append(input)
        .say(": it " + printable(finding.reason));
  }
  if (own.status == Status::ok && right->status == Status::ok)
    return wrong_value(member, *right, wording, input);

  const bool accepts = own.status == Status::ok;
  Phrase phrase = Phrase(accepts ? "accepts " : "refuses ").append(input);
  if (own.status == right->status) {
    phrase.say(" with another error than ").say(authority(verdict));
  } else if (verdict.ruled()) {
    phrase.say(accepts ? ", which must be refused" : ", which must be accepted");
  } else if (verdict.basis == Basis::reference) {
    phrase.say(accepts ? ", which the reference refuses" : ", which the reference accepts");
  } else {
    phrase.say(accepts ? ", which others refuse" : ", which others accept");
  }
  return phrase.append(reason_given(finding));
}

Phrase reason_given(const Finding& finding) {
  const std::vector<Answer>& answers = finding.vote.example.answers;
  const std::vector<BytesView> words = pieces_of(finding.reason, ' ');
  const auto gave_it = [&](const Answer& answer) {
    return answer.status == Status::error && !words.empty() &&
           std::ranges::all_of(
               words, [&](BytesView word) { return answer.value.find(word) != Bytes::npos; });
  };
  auto refusal = answers.begin() + static_cast<std::ptrdiff_t>(finding.implementation.value_or(0));
  if (!gave_it(*refusal)) refusal = std::ranges::find_if(answers, gave_it);
  if (refusal == answers.end()) return {};
  // A traceback ends with its message, and any other goes on to show the input.
  const std::vector<BytesView> lines = pieces_of(refusal->value, '\n');
  return after_colon(refusal->value.starts_with("Traceback") ? lines.back() : lines.front());
}

}  // namespace outvote
