#pragma once

// The reports library shows a Scorecard. It decides nothing: the verdicts, the ranking and the
// gate's result come to it ready made.
//
// Say a finding blames one parser for accepting `[0,]`. wording/ says so in a Phrase, a sentence in
// no format yet, and text/ makes the input safe to show. pages/ gathers such phrases into the
// Fields of a page. formats/ fills a template from templates/ with those, once as Markdown and once
// as HTML. write.cpp lists every file, and output_folder.h writes them. terminal/ prints the same
// phrases, and timing/ shows the results of `outvote bench`.
//
// To add a format, such as findings.csv:
// 1. Write a function from the Scorecard to the file's text, in a new file in formats/. The build
//    finds the file by itself. Take the sentences from wording/, and escape them as the format
//    needs.
// 2. Name the file in Layout (text/layout.h).
// 3. In `write_reports`, add a line such as `folder.write(Layout::csv(), render_csv(scorecard))`.
//
// To add a page in Markdown or HTML, see formats/template.h.

#include <filesystem>

#include "core/model/gate.h"
#include "core/model/scorecard.h"
#include "reports/pages/options.h"

namespace outvote {

/// Writes every report of `scorecard` below `out`, which is created if it is missing.
///
/// Each file is replaced in one step. Files that an earlier call wrote and this one does not are
/// removed; nothing else is ever removed or replaced. Throws an Error that names the path if one
/// cannot be written. Calls on one folder must not overlap.
void write_reports(const Scorecard& scorecard, const GateResult& gate,
                   const std::filesystem::path& out, const ReportOptions& options = {});

/// Throws an Error if the reports on `members` would have to replace a file in `out` that outvote
/// did not write. It is for failing before a long run, and knows nothing of findings yet.
void check_output_folder(const std::filesystem::path& out, std::span<const Member> members);

}  // namespace outvote
