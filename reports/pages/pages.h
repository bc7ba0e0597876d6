#pragma once

// reports/pages decides what each page holds. A page is a tree of named Fields with no markup in
// it, so one page serves both its Markdown and its HTML template.
//
// Say a finding blames a parser of the team "cjson". `with_team_page` lists it on that team's page.
// finding_fields.h gives its headline, its input and the commands that repeat it, and
// answer_fields.h each camp's answer, with the team's own first. If names are to be hidden, the
// page is made from a copy of the scorecard that lacks them (anonymous.h).
// - pages.cpp has the ranking, the pages of teams and findings, and the questions for the spec.
//   history_fields.cpp has the history, and ci_pages.cpp the files for CI.
// - page_context.h is what a page is made from, with the caller's options (options.h).
// - charts.h gives the numbers for the charts, and figures.h links each figure to its findings.

#include <string>

#include "core/model/gate.h"
#include "reports/pages/page_context.h"

namespace outvote {

// What each page says, in no format yet.

/// What every page says about the run, and its links to the others.
Fields run_fields(const PageContext& context);

Fields ranking_page(const Publication& publication);
/// The page lasts only as long as the call of `use`.
void with_team_page(const Publication& publication, const std::string& team,
                    const std::function<void(const Fields&)>& use);
Fields spec_questions_page(const Publication& publication);
Fields finding_list_page(const Publication& publication);
Fields finding_page(const Publication& publication, const Finding& finding);

// What pages say about the register.

/// The runs, and what each found, fixed and brought back.
Fields history_page(const Publication& publication);

/// For a team's page: sets `fixes`, and `unchecked` for its open findings that the run lacks.
void add_team_history(Fields& page, const PageContext& context, const std::string& team);

// What the reports for CI say, in no format yet.

/// A suite per implementation, with a test per finding, and one suite for what blames nobody.
Fields junit_page(const Publication& publication);

/// Short enough for a job's page, whatever the size of the run.
Fields summary_page(const Publication& publication, const GateResult& gate);

Fields badge_page(const Publication& publication, const Standing& standing);

}  // namespace outvote
