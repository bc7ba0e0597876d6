#include "reports/pages/issue.h"

#include <fmt/core.h>

#include <ranges>

#include "core/model/case_parts.h"
#include "core/model/crash.h"
#include "core/model/marked_value.h"
#include "core/model/regex.h"
#include "reports/formats/markdown.h"
#include "reports/pages/answer_fields.h"
#include "reports/pages/finding_fields.h"
#include "reports/wording/finding_wording.h"

namespace outvote {
namespace {

/// An issue on GitHub has room for 65,536 characters.
constexpr ExcerptOptions whole{.width = 12'000, .lines = 200};
/// Enough for a traceback, whose last lines are the ones that matter.
constexpr std::size_t log_lines = 60;
constexpr std::size_t variants_named = 3;

/// Cuts each absolute path to its last two parts.
Bytes without_folders(Bytes text) {
  static const Regex path(
      R"re((^|[\s('"])(?:file://)?(?:/[^\s/:()'"]+)*/([^\s/:()'"]+/[^\s/:()'"]+))re");
  path.replace_all(text, R"(\1\2)");
  return text;
}

/// A line end in a short text is likely to be the point, so there it is spelled out.
Block block_of(BytesView text, std::size_t focus = 0) {
  ExcerptOptions options = whole;
  options.focus = focus;
  if (text.size() <= mention_width) options.lines = 1;
  return {excerpt(text, options).text};
}

Fields::List input_fields(const Case& subject) {
  Fields::List list;
  if (subject.is_sequence() && !subject.steps.back().origin.empty()) {
    list.emplace_back()
        .text("part", "steps")
        .set("text", Block{case_excerpt(subject.input, whole).text});
    return list;
  }
  for (const auto& [name, text] :
       split_parts(subject.input).value_or(CaseParts{{"input", subject.input}}))
    list.emplace_back().text("part", name).set("text", block_of(text));
  return list;
}

/// The value or the message, if there is any.
Block said(const Answer& answer, const Answer* rival) {
  if (answer.status != Status::ok) return answer.value.empty() ? Block() : block_of(answer.value);
  const BytesView body = MarkedValue::of(answer.value).body;
  return block_of(
      body, rival == nullptr ? 0 : first_difference(body, MarkedValue::of(rival->value).body));
}

/// "Expected: a refusal, as from 6 of the 7 implementations of RFC 9535 that were compared."
Phrase expectation(const Finding& finding, const Answer& right, const RunInfo& run) {
  const Verdict& verdict = finding.vote.verdict;
  Phrase phrase(right.status == Status::ok ? "Expected: this value" : "Expected: a refusal");
  if (!finding.vector.empty() && verdict.basis == Basis::vector)
    phrase.say(", by the test vector ").quote(without_folders(finding.vector));
  if (verdict.winner) {
    phrase.say(fmt::format(", as from {} of the {} implementations{} that were compared",
                           verdict.camps[*verdict.winner].members.size(), run.members.size(),
                           run.spec.empty() ? "" : " of " + run.spec));
  }
  return phrase.say(right.status == Status::ok || right.value.empty() ? "." : ". One says:");
}

}  // namespace

void add_suspects(Fields& fields, const Finding& finding) {
  Fields::List list;
  for (const Suspect& suspect : finding.suspects) {
    list.emplace_back()
        .set("place", suspect_text(suspect))
        .set("source", Block{suspect_source(suspect)})
        .set("is_first", list.size() == 1);
  }
  fields.list("suspects", std::move(list));
}

Bytes issue_text(const Finding& finding, const Publication& publication) {
  if (charged(finding).empty()) return {};
  const RunInfo& run = publication.scorecard.run;
  const std::size_t member = *finding.implementation;
  Finding plain = finding;
  for (Answer& answer : plain.vote.example.answers) {
    if (answer.status != Status::ok) answer.value = without_folders(std::move(answer.value));
    answer.log = without_folders(std::move(answer.log));
  }
  const FindingWording wording(plain, publication.scorecard);
  const Answer& own = plain.vote.example.answers[member];
  const Answer* right = wording.vote().expected();

  Fields fields;
  fields.set("title", wording.fault());
  fields.text("name", run.members[member].name).text("version", version_text(run.members[member]));
  fields.list("parts", input_fields(finding.vote.example.subject));
  fields.set("step", wording.vote().step(reply_width));
  // Where a crash has last words of its own, how the process ended adds nothing.
  const bool has_words = own.status == Status::crash && !crash_frame(own.view()).empty();
  fields.text("verb", verb(own)).set("actual", has_words ? Block() : said(own, right));
  fields.set("log", Block{failed(own.status) ? first_lines(own.log, log_lines).text : ""});
  if (right != nullptr) {
    fields.set("expectation", expectation(finding, *right, run))
        .set("expected", said(*right, &own));
  }
  std::vector<Phrase> entries;
  if (std::ranges::count(plain.vote.differences[member], Difference::Kind::entry,
                         &Difference::kind) > 0)
    entries = wording.vote().differences(member, reply_width);
  fields.items("entries", entries);
  if (finding.ruling) {
    fields.text("reason", finding.ruling->reason).text("citation", finding.ruling->citation);
  }
  fields.set("unsteady", is_inconsistent(finding) ? wording.confirmation() : Phrase());
  for (const Attachment& attachment : publication.options.attachments(finding)) {
    if (!attachment.is_test) continue;
    const BytesView test = attachment.content;
    fields.set("test", Block{printable_lines(test.substr(0, test.find_last_not_of('\n') + 1))});
  }
  add_suspects(fields, finding);
  std::vector<Phrase> variants;
  for (const Finding& variant : finding.variants | std::views::take(variants_named))
    variants.push_back(
        Phrase().quote(FindingWording(variant, publication.scorecard).preview(reply_width)));
  fields.items("variants", variants);
  fields.set("has_escapes",
             gather(render_markdown(MarkdownPage::issue, fields)).find("‹") != Bytes::npos);
  return gather(render_markdown(MarkdownPage::issue, fields));
}

}  // namespace outvote
