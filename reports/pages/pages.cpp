#include "reports/pages/pages.h"

#include <fmt/core.h>

#include <ctime>
#include <numeric>
#include <set>

#include "reports/pages/anonymous.h"
#include "reports/pages/charts.h"
#include "reports/pages/figures.h"
#include "reports/pages/finding_fields.h"
#include "reports/pages/notices.h"
#include "reports/text/commands.h"
#include "reports/wording/observations.h"
#include "reports/wording/register_wording.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

/// "was rank 3", if its rank is another now and chance does not explain that.
std::string change_text(const Standing& standing, const Scorecard& scorecard) {
  if (!scorecard.previous) return {};
  const PreviousRun& previous = *scorecard.previous;
  for (const Standing& before : previous.ranking) {
    if (previous.run.members[before.member].name != scorecard.run.members[standing.member].name) {
      continue;
    }
    const bool same_score =
        scorecard.ranked_by == RankBy::findings
            ? before.findings == standing.findings
            : before.rate.low <= standing.rate.high && standing.rate.low <= before.rate.high;
    if (rank_text(before) == rank_text(standing) || (same_score && before.rank && standing.rank))
      return {};
    return before.rank ? "was rank " + rank_text(before) : "was unranked";
  }
  return "new to the panel";
}

Fields standing_fields(const Standing& standing, const PageContext& context) {
  const Member& member = context.members()[standing.member];
  const std::uint64_t vectors = context.scorecard.vectors;
  Fields fields;
  // Sets `NAME`, and `NAME_link` unless there is nothing behind it.
  const auto add_figure = [&](const std::string& name, const std::string& text, bool any) {
    const std::string& key = context.layout.key(standing.member);
    fields.text(name, text).set(name + "_link", any ? figure_link(context, name, key) : Link());
  };
  const auto add_count = [&](const std::string& name, std::uint64_t count) {
    add_figure(name, grouped(count), count > 0);
  };
  fields.text("rank", rank_text(standing));
  fields.text("name", member.name);
  fields.set("votes", member.votes);
  fields.text("team", member.team);
  fields.set("team_link", context.page_link(context.layout.team_page(member.team)));
  fields.text("version", version_text(member));
  fields.text("rate", rate_text(standing.rate.estimate));
  fields.text("interval", interval_text(standing.rate));
  add_figure("charged", charged_text(standing), standing.charged > 0);
  add_count("strong", standing.charged_strong);
  add_count("open", standing.open);
  add_count("findings", standing.findings);
  add_count("crashes", standing.crashes);
  add_count("timeouts", standing.timeouts);
  add_figure("vectors", percent(standing.vectors_passed, vectors),
             standing.vectors_passed < vectors);
  fields.number("vectors_key", standing.vectors_passed);
  fields.text("answered", percent(standing.answered, standing.given(context.run())));
  fields.text("accepted", percent(standing.accepted, standing.given(context.run())));
  if (context.team) return fields;

  fields.text("family", member.family);
  fields.text("before", change_text(standing, context.scorecard));
  fields.set("badge_link", context.link(context.layout.badge(standing.member)));
  fields.merge(standing_chart(standing, context.scorecard));
  return fields;
}

/// Sets `standings` and `notes`. A team's page gets only the rows of its own members.
void add_standings(Fields& page, const PageContext& context) {
  Fields::List standings;
  for (const Standing& standing : context.scorecard.ranking) {
    if (context.team && context.members()[standing.member].team != *context.team) continue;
    standings.push_back(standing_fields(standing, context));
  }
  page.set("standings", std::move(standings));
  page.set("has_vectors", context.scorecard.vectors > 0);
  page.items("notes", ranking_notes(context.scorecard));
}

/// A longer list gets filters.
constexpr std::size_t longest_short_list = 12;
constexpr std::size_t observations_shown = 40;

/// Sets `NAME` to the findings, and `NAME_count` to their number in words unless there are none.
void add_findings(Fields& page, const std::string& name, std::string_view noun,
                  const FindingList& findings, const PageContext& context) {
  const auto item = [findings, context](std::size_t index) {
    Fields fields = finding_fields(*findings[index], context);
    fields.set("unfolded", findings.size() == 1);
    return fields;
  };
  page.text(name + "_count", findings.empty() ? "" : counted(findings.size(), noun));
  page.set(name, Fields::LazyList{findings.size(), item});
}

/// A link to the page of each team that `finding` is on as an outlier. An earlier run has none.
Fields::List team_links(const Finding& finding, const PageContext& context) {
  std::set<std::string> teams;
  for (const std::size_t member : accused(finding)) {
    teams.insert(context.members()[member].team);
  }
  Fields::List list;
  for (const std::string& team : teams) {
    if (context.scorecard.ranking.empty()) break;
    list.emplace_back()
        .text("name", team)
        .set("team_link", context.page_link(context.layout.team_page(team)));
  }
  return list;
}

/// What only the overview's figures need.
void add_figures(Fields& page, const PageContext& context) {
  const Scorecard& scorecard = context.scorecard;
  const std::size_t charge_total = charges(scorecard).size();
  const std::size_t question_total = open_questions(scorecard).size();
  page.text("charge_total", grouped(charge_total));
  page.set("charge_link", figure_link(context, "outliers"));
  page.text("charge_label",
            charge_total == 1 ? "finding with an outlier" : "findings with an outlier");
  page.text("question_total", grouped(question_total));
  page.text("question_label",
            question_total == 1 ? "question for the spec" : "questions for the spec");
  page.text("agreed", percent(scorecard.count(VerdictKind::agree), scorecard.run.cases));
  page.set("by_findings", scorecard.ranked_by == RankBy::findings);
  page.set("verdict_parts", verdict_chart(scorecard));
  page.set("agreement", agreement_chart(scorecard));
  page.set("timeline", timeline_chart(scorecard));
}

/// Sets `classes`, and `unsupported` for the features that somebody does not claim.
void add_classes(Fields& page, const PageContext& context) {
  Fields::List classes;
  Fields::List unsupported;
  for (const ClassCoverage& coverage : context.scorecard.classes) {
    const Ruling& ruling = coverage.ruling;
    const auto is_named = [&](const Member& member) {
      return member.team == context.team && std::ranges::count(ruling.only, member.name) > 0;
    };
    if (context.team && std::ranges::none_of(context.members(), is_named)) continue;
    (ruling.kind == Ruling::Kind::unsupported ? unsupported : classes)
        .emplace_back()
        .text("id", ruling.finding)
        .set("decision", class_decision(ruling))
        .text("reason", ruling.reason)
        .text("citation", ruling.citation)
        .text("covered", coverage_text(coverage))
        .set("covered_link",
             coverage.findings.empty() ? Link() : figure_link(context, "ruling", ruling.finding))
        .set("new_variants", new_variants_note(coverage));
  }
  page.list("classes", std::move(classes)).list("unsupported", std::move(unsupported));
}

Fields team_fields(const PageContext& context, const std::string& team) {
  const Scorecard& scorecard = context.scorecard;
  std::vector<Phrase> repairs;
  for (const RepairRate& rate : scorecard.repairs) {
    if (context.members()[rate.member].team == team) {
      repairs.push_back(repair_note(rate, scorecard.run));
    }
  }
  Fields page = run_fields(context);
  page.text("team", team);
  page.set("hides_names", context.hides_names());
  add_standings(page, context);
  page.items("repairs", repairs);
  FindingList against = charges_against(scorecard, team);
  std::ranges::stable_sort(against, {}, [](const Finding* finding) {
    const Status status = finding->vote.example.answers[*finding->implementation].status;
    return std::tuple(!finding->stands(), !failed(status),
                      finding->vote.verdict.confidence != Confidence::strong, ~finding->cases);
  });
  std::uint64_t unexplained = 0;
  for (const Standing& standing : scorecard.ranking) {
    if (context.members()[standing.member].team == team) unexplained += standing.unexplained;
  }
  page.text("unexplained", unexplained == 0 ? "" : counted(unexplained, "case"));
  page.set("many", against.size() > longest_short_list);
  add_findings(page, "charges", "finding", against, context);
  add_findings(page, "disputes", "dispute", disputes_of(scorecard, team), context);
  add_findings(page, "unconfirmed", "divergence", suspicions_of(scorecard, team), context);
  add_team_history(page, context, team);
  add_classes(page, context);
  page.set("for_team", true);
  return page;
}

}  // namespace

Fields run_fields(const PageContext& context) {
  Fields fields;
  fields.set("title", run_title(context.run()));
  fields.text("panel", context.run().panel_name.empty() ? "Panel" : context.run().panel_name);
  fields.set("notices", notice_fields(context));
  fields.number("seed", context.run().seed);
  fields.set("ranking_link", context.page_link(Layout::ranking()));
  fields.set("questions_link", context.page_link(Layout::spec_questions()));
  fields.set("list_link", context.link(Layout::finding_list()));
  fields.set("history_link", context.link(Layout::history()));
  fields.set("style_link", context.link(Layout::style()));
  fields.set("site_script_link", context.link(Layout::site_script()));
  return fields;
}

Fields ranking_page(const Publication& publication) {
  const PageContext context{publication, Layout::ranking()};
  const Scorecard& scorecard = context.scorecard;
  const auto count = [](const FindingList& list, std::string_view noun) {
    return list.empty() ? "" : counted(list.size(), noun);
  };
  Fields page = run_fields(context);
  add_standings(page, context);
  page.text("verdicts", verdict_counts(scorecard));
  page.set("mixtures", mixture_note(scorecard));
  page.set("change", change_since_previous(scorecard));
  std::vector<Phrase> notes = observations(scorecard, observations_shown);
  for (const Phrase& note : {time_note(scorecard), pace_advice(scorecard)}) {
    if (!note.empty()) notes.push_back(note);
  }
  page.items("observations", notes);
  page.text("questions_count", counted(open_questions(scorecard).size(), "question"));
  page.text("disputes_count", count(findings_on(scorecard, Topic::dispute), "dispute"));
  page.text("clarifications_count", count(clarifications(scorecard), "clarification"));
  page.text("unconfirmed_count", count(findings_on(scorecard, Topic::unconfirmed), "finding"));
  page.text("repeat_note", scorecard.previous
                               ? "The findings of earlier runs can steer a run, so this draws the "
                                 "same cases only with the store as it was then:"
                               : "With a new folder for --out, this draws the same cases again:");
  page.set("run_command", Block{run_command(scorecard.run)});
  page.set("on_overview", true);
  page.text("spec", scorecard.run.spec);
  page.text("extent", run_extent(scorecard.run));
  page.text("started", date_text(scorecard.run.started));
  page.set("json_link", context.link(Layout::report_json()));
  page.set("schema_link", context.link(Layout::report_schema()));
  page.set("junit_link", context.link(Layout::junit()));
  add_figures(page, context);
  add_classes(page, context);
  page.text("grammar_count", count(grammar_questions(scorecard), "question"));
  return page;
}

void with_team_page(const Publication& publication, const std::string& team,
                    const std::function<void(const Fields&)>& use) {
  const auto& [scorecard, layout, options, out] = publication;
  if (!options.hide_names)
    return use(team_fields({publication, layout.team_page(team), team}, team));
  const Scorecard view = anonymous_view(scorecard, team);
  const Publication anonymous{view, layout, options, out};
  use(team_fields({anonymous, layout.team_page(team), team}, team));
}

Fields spec_questions_page(const Publication& publication) {
  const PageContext context{publication, Layout::spec_questions()};
  const Scorecard& scorecard = context.scorecard;
  FindingList splits = findings_on(scorecard, Topic::unconfirmed);
  std::erase_if(splits, [](const Finding* finding) {
    return finding->vote.verdict.kind == VerdictKind::outlier;
  });
  Fields page = run_fields(context);
  page.set("on_questions", true);
  page.set("mixtures", mixture_note(scorecard));
  add_findings(page, "questions", "question", open_questions(scorecard), context);
  add_findings(page, "disputes", "dispute", findings_on(scorecard, Topic::dispute), context);
  add_findings(page, "clarifications", "clarification", clarifications(scorecard), context);
  add_findings(page, "unconfirmed", "split", splits, context);
  add_findings(page, "grammar_questions", "question", grammar_questions(scorecard), context);
  add_classes(page, context);
  return page;
}

Fields finding_list_page(const Publication& publication) {
  const PageContext context{publication, Layout::finding_list()};
  const FigureIndex figures(publication);
  Fields::List rows;
  for (const Finding& finding : context.scorecard.findings) {
    rows.push_back(finding_summary(finding, context));
    rows.back().set("figures", figures.figures_of(finding.id));
    rows.back().text("words", search_words(finding, context.scorecard));
  }
  for (const RegisterEntry* entry : earlier_entries(context.scorecard)) {
    const Scorecard then = scorecard_of(*entry, context.scorecard);
    const Layout layout(then.run.members);
    const Publication past{then, layout, publication.options, publication.out};
    rows.push_back(finding_summary(entry->finding, {past, context.page}));
    rows.back().set("figures", figures.figures_of(entry->finding.id));
    rows.back().text("words", search_words(entry->finding, then));
  }
  Fields::List implementations;
  for (std::size_t member = 0; member < context.members().size(); ++member) {
    implementations.emplace_back()
        .text("key", context.layout.key(member))
        .text("name", context.members()[member].name);
  }
  Fields page = run_fields(context);
  page.set("on_list", true);
  page.list("rows", std::move(rows));
  page.list("implementations", std::move(implementations));
  return page;
}

Fields finding_page(const Publication& publication, const Finding& finding) {
  const PageContext context{publication, Layout::finding_page(finding)};
  MemberList everybody(context.members().size());
  std::iota(everybody.begin(), everybody.end(), 0);
  Fields page = run_fields(context);
  page.set("on_finding", true);
  page.set("teams", team_links(finding, context));
  page.list("versions", version_fields(everybody, context));
  page.set("original_link", context.link(Layout::original(finding)));
  page.set("script_link", context.link(Layout::script(finding)));
  page.merge(finding_fields(finding, context));
  return page;
}

}  // namespace outvote
