#include "reports/write.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <set>
#include <thread>
#include <vector>

#include "reports/formats/html.h"
#include "reports/formats/json.h"
#include "reports/formats/markdown.h"
#include "reports/output_folder.h"
#include "reports/pages/answer_fields.h"
#include "reports/pages/issue.h"
#include "reports/pages/notices.h"
#include "reports/pages/pages.h"
#include "reports/text/commands.h"
#include "reports/wording/register_wording.h"

namespace outvote {
namespace {

/// Calls `work` once for each index below `count`, on several threads if that pays. If a call
/// throws, the rest are left undone and the exception is passed on.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  // Past this the file system is the limit.
  constexpr std::size_t most_threads = 8;
  constexpr std::size_t least_share = 8;
  const auto threads = std::min<std::size_t>(
      {std::thread::hardware_concurrency(), most_threads, count / least_share});

  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < threads; ++thread) {
    helpers.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

std::vector<OutputFile> evidence_files(const Finding& finding, const Publication& publication) {
  const Layout& layout = publication.layout;
  const Vote& vote = finding.vote;
  std::vector<OutputFile> files;
  const auto add = [&](Layout::Path path, Bytes content) {
    files.push_back({std::move(path), std::move(content)});
  };
  add(Layout::input(finding), vote.example.subject.input);
  add(Layout::original(finding), finding.original.subject.input);
  for (const Finding& variant : finding.variants) {
    add(Layout::variant(finding, variant), variant.vote.example.subject.input);
  }
  add(Layout::vote_json(finding), render_evidence_json(finding, publication.scorecard.run));
  if (!charged(finding).empty()) add(Layout::issue(finding), issue_text(finding, publication));
  if (!finding.description.rendering.empty()) {
    add(Layout::rendering(finding), finding.description.rendering);
  }
  if (finding.ruling && !finding.ruling->answers.empty()) {
    add(Layout::ruled_answer(finding), finding.ruling->answers.front().value);
  }
  for (const std::size_t member : featured_members(vote)) {
    const Answer& answer = vote.example.answers[member];
    if (is_long(answer)) add(layout.answer(finding, member), answer.value);
    if (!answer.log.empty()) add(layout.log(finding, member), answer.log);
  }
  for (const Attachment& attachment : publication.options.attachments(finding)) {
    add(Layout::attachment(finding, attachment.name), attachment.content);
  }
  return files;
}

void write_finding(OutputFolder& folder, const Publication& publication, const Finding& finding) {
  const Layout::Path path = Layout::finding_page(finding);
  const Fields page = finding_page(publication, finding);
  std::vector<OutputFile> files = evidence_files(finding, publication);
  files.push_back({Layout::script(finding), vote_script(publication.scorecard.run)});
  files.push_back({path, gather(render_markdown(MarkdownPage::finding, page))});
  files.push_back({Layout::as_html(path), gather(render_html(HtmlPage::finding, page))});
  folder.write_below(Layout::finding_folder(finding), files);
}

/// One that only earlier runs had keeps its page, so that a link to it lasts.
void write_findings(OutputFolder& folder, const Publication& publication) {
  const std::vector<Finding>& findings = publication.scorecard.findings;
  for_each_index(findings.size(),
                 [&](std::size_t index) { write_finding(folder, publication, findings[index]); });
  const EntryList earlier = earlier_entries(publication.scorecard);
  for_each_index(earlier.size(), [&](std::size_t index) {
    const Scorecard then = scorecard_of(*earlier[index], publication.scorecard);
    const Layout layout(then.run.members);
    write_finding(folder, {then, layout, publication.options, publication.out},
                  earlier[index]->finding);
  });
}

void write_page(OutputFolder& folder, const Layout::Path& path, MarkdownPage markdown,
                HtmlPage html, const Fields& page) {
  folder.write(path, render_markdown(markdown, page));
  folder.write(Layout::as_html(path), render_html(html, page));
}

void write_for_ci(OutputFolder& folder, const Publication& publication, const GateResult& gate) {
  for (const Standing& standing : publication.scorecard.ranking) {
    folder.write(publication.layout.badge(standing.member),
                 render_xml(XmlPage::badge, badge_page(publication, standing)));
  }
  folder.write(Layout::junit(), render_xml(XmlPage::junit, junit_page(publication)));
  folder.write(Layout::summary(),
               render_markdown(MarkdownPage::summary, summary_page(publication, gate)));
  folder.write(Layout::report_schema(), Bytes(report_schema()));
  folder.write(Layout::report_json(), report_json(publication.scorecard));
}

}  // namespace

void check_output_folder(const std::filesystem::path& out, std::span<const Member> members) {
  OutputFolder::check(out, Layout::manifest(), Layout(members).standing_files());
}

void write_reports(const Scorecard& scorecard, const GateResult& gate,
                   const std::filesystem::path& out, const ReportOptions& options) {
  const Layout layout(scorecard.run.members);
  const Publication publication{scorecard, layout, options, out};
  check_output_folder(out, scorecard.run.members);
  OutputFolder folder(out, Layout::manifest());
  // From the details up to the overview, so that it never leads to a page that is not there yet.
  folder.write(Layout::style(), Bytes(site_style()));
  folder.write(Layout::site_script(), Bytes(site_script()));
  write_findings(folder, publication);
  std::set<BytesView> noted;
  for (const std::string& notice : scorecard.notices) {
    if (const Bytes* input = input_of_notice(notice, scorecard)) noted.insert(*input);
  }
  for (const BytesView input : noted) folder.write(Layout::noted_input(input), Bytes(input));
  for_each_index(layout.teams().size(), [&](std::size_t index) {
    const std::string& team = layout.teams()[index];
    with_team_page(publication, team, [&](const Fields& page) {
      write_page(folder, layout.team_page(team), MarkdownPage::team, HtmlPage::team, page);
    });
  });
  write_page(folder, Layout::spec_questions(), MarkdownPage::spec_questions,
             HtmlPage::spec_questions, spec_questions_page(publication));
  folder.write(Layout::finding_list(),
               render_html(HtmlPage::finding_list, finding_list_page(publication)));
  folder.write(Layout::history(), render_html(HtmlPage::history, history_page(publication)));
  write_for_ci(folder, publication, gate);
  write_page(folder, Layout::ranking(), MarkdownPage::ranking, HtmlPage::overview,
             ranking_page(publication));
  folder.remove_stale();
}

}  // namespace outvote
