#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "reports/pages/finding_fields.h"
#include "reports/pages/pages.h"
#include "reports/text/commands.h"
#include "reports/wording/finding_wording.h"
#include "reports/wording/gate_wording.h"
#include "reports/wording/observations.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

constexpr std::size_t findings_in_summary = 10;
constexpr std::size_t ci_reply_width = 200;
constexpr std::size_t input_lines = 20;
constexpr std::size_t label_width = 40;

/// The text of a failure: the input, the answers that matter, and how to see more.
Block failure_text(const Finding& finding, const FindingWording& wording, const MemberList& blamed,
                   const Publication& publication) {
  const RunInfo& run = publication.scorecard.run;
  const Case& subject = finding.vote.example.subject;
  std::string text = "input: " + input_excerpt(subject, input_lines).text + "\n";
  MemberList speakers = blamed;
  for (const Camp& camp : finding.vote.verdict.camps) {
    const std::size_t speaker = camp.members.front();
    if (!finding.vote.verdict.blames(speaker)) speakers.push_back(speaker);
  }
  for (const std::size_t member : speakers) {
    text += fmt::format("{} {}\n", printable(run.members[member].name),
                        wording.vote().reply(member, ci_reply_width).phrase.plain());
  }
  if (finding.ruling) text += decision(*finding.ruling).plain() + "\n";
  text += wording.confirmation().plain() + "\n";
  return {text +
          portable_vote_command(run, subject.input, publication.out / Layout::input(finding))};
}

class Suite {
 public:
  void add(const Finding& finding, const MemberList& blamed, const Publication& publication) {
    const FindingWording wording(finding, publication.scorecard);
    Fields& test = tests_.emplace_back();
    test.text("test", finding.id);
    test.text("kind", wording.kind(blamed));
    test.set("message", wording.headline().say(" (" + wording.grounds(blamed) + ")"));
    const bool fails =
        finding.stands() && (blamed.empty() || !std::ranges::includes(finding.known_for, blamed));
    test.set("fails", fails);
    test.set("known", !fails);
    test.text("tracker", finding.ruling ? finding.ruling->link : "");
    if (!fails) return;
    test.set("details", failure_text(finding, wording, blamed, publication));
    ++failures_;
  }

  /// A suite with no finding gets one test, so that it shows up. That passes if `tested`.
  Fields finish(std::string_view name, std::string_view passing_test, bool tested) && {
    const std::size_t skipped = tests_.empty() && !tested ? 1 : tests_.size() - failures_;
    if (tests_.empty()) tests_.emplace_back().text("test", passing_test).set("untested", !tested);
    Fields fields;
    fields.text("suite", name).number("test_count", tests_.size());
    fields.number("failures", failures_).number("skipped", skipped);
    fields.set("tests", std::move(tests_));
    return fields;
  }

 private:
  Fields::List tests_;
  std::size_t failures_ = 0;
};

}  // namespace

Fields junit_page(const Publication& publication) {
  const Scorecard& scorecard = publication.scorecard;
  std::vector<Suite> by_member(scorecard.run.members.size());
  Suite undecided;
  for (const Finding& finding : scorecard.findings) {
    for (const std::size_t member : charged(finding)) {
      by_member[member].add(finding, {member}, publication);
    }
    const Topic topic = topic_of(finding);
    if (topic != Topic::charge && topic != Topic::settled) undecided.add(finding, {}, publication);
  }
  const bool any_case = scorecard.run.cases > 0;
  Fields::List suites;
  for (std::size_t member = 0; member < by_member.size(); ++member) {
    const std::string& name = scorecard.run.members[member].name;
    const bool tested = std::ranges::any_of(scorecard.ranking, [&](const Standing& standing) {
      return standing.member == member && standing.given(scorecard.run) > 0 &&
             !mostly_absent(standing, scorecard.run);
    });
    suites.push_back(
        std::move(by_member[member]).finish(name, "no finding blames it", any_case && tested));
  }
  suites.push_back(std::move(undecided).finish("nobody blamed", "no split is open", any_case));

  Fields page;
  page.set("title", run_title(scorecard.run)).set("suites", std::move(suites));
  return page;
}

Fields summary_page(const Publication& publication, const GateResult& gate) {
  const PageContext context{publication, Layout::summary()};
  const FindingList& failures = gate.failures;
  Fields::List shown;
  for (std::size_t at = 0; at < std::min(failures.size(), findings_in_summary); ++at) {
    const FindingWording wording(*failures[at], context.scorecard);
    shown.push_back(finding_summary(*failures[at], context));
    shown.back().set("mention", Phrase().quote(wording.preview(label_width)));
  }
  const std::size_t rest = failures.size() - shown.size();
  Fields page = ranking_page(publication);
  page.set("outcome", gate_text(gate, context.scorecard));
  page.list("failures", std::move(shown));
  Fields::List regressions;
  for (const BuildChange* change : gate.regressions | std::views::take(findings_in_summary)) {
    regressions.emplace_back().set("regression", change_text(*change, context.scorecard));
  }
  page.list("regressions", std::move(regressions));
  page.text("more_failures", rest == 0 ? "" : counted(rest, "more finding"));
  return page;
}

Fields badge_page(const Publication& publication, const Standing& standing) {
  constexpr std::size_t pixels_a_column = 7;
  constexpr std::size_t padding = 6;
  const RunInfo& run = publication.scorecard.run;
  const std::string label = excerpt(run.members[standing.member].name, {.width = label_width}).text;
  std::string message = counted(standing.findings, "finding");
  std::string_view colour = standing.charged_strong > 0 ? "#b3392f" : "#96620a";
  if (standing.findings == 0) {
    // Skipping, or being outvoted on cases that triage has not reached, is no clean bill.
    const bool clean = standing.rank && standing.charged == 0 &&
                       (standing.outliers == 0 || publication.scorecard.unexplained == 0);
    message = clean ? "no findings" : standing.rank ? "no confirmed finding" : "not ranked";
    colour = clean ? "#1f7a4d" : "#6b7280";
  }
  const std::size_t label_size = pixels_a_column * columns(label);
  const std::size_t message_size = pixels_a_column * columns(message);
  const std::size_t split = label_size + 2 * padding;
  Fields page;
  page.text("label", label).text("message", message).text("colour", colour);
  page.number("label_size", label_size).number("message_size", message_size);
  page.number("split", split).number("message_start", split + padding);
  page.number("width", split + message_size + 2 * padding);
  page.set("title", run_title(run));
  return page;
}

}  // namespace outvote
