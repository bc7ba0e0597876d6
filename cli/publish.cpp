#include "cli/publish.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "oracle/replay/swap.h"
#include "reports/terminal/terminal.h"

namespace outvote {
namespace {

FailOn parse_fail_on(const std::string& word) {
  if (word == "any") return FailOn::any;
  if (word == "new") return FailOn::fresh;
  if (word == "regression") return FailOn::regression;
  if (word == "never") return FailOn::never;
  throw Error(fmt::format("expected any, new, regression or never, not '{}'", word));
}

}  // namespace

void ReportFlags::declare(Flags& flags) {
  flags.add("--rank-by", "WHAT", "Rank by outliers (default) or findings",
            [this](const std::string& word) {
              if (word != "outliers" && word != "findings") {
                throw Error(fmt::format("expected outliers or findings, not '{}'", word));
              }
              settings.rank_by = word == "findings" ? RankBy::findings : RankBy::outliers;
            });
  flags.add("--fail-on", "WHAT",
            "What gives exit status 1: any (default), new, regression or never",
            [this](const std::string& word) { settings.gate.fail_on = parse_fail_on(word); });
  flags.add("--fail-for", "TEAM", "Fail only on findings that blame this team",
            store_in(settings.gate.team));
  flags.add(
      "--baseline", "NAME=BUILD",
      "An earlier build of NAME, for --fail-on regression; as in --swap",
      [this](const std::string& text) {
        const Swap baseline = Swap::parse(text);
        if (std::ranges::count(baselines, baseline.name, &EarlierBuild::name) > 0) {
          throw Error(fmt::format("{} has a baseline already", baseline.name));
        }
        baselines.push_back({baseline.name, baseline.build});
      },
      Flags::Count::any);
  flags.add("--hide-names", "", "Keep the other teams' names out of each team's pages, from now on",
            [this](const std::string&) { settings.hide_names = true; });
  flags.add("--show-names", "", "Undo --hide-names",
            [this](const std::string&) { settings.hide_names = false; });
}

int publish(Results& results, const ReportSettings& settings) {
  const Report report = results.write_reports(settings);
  print(render_summary(*report.scorecard, report.gate, report.folder,
                       TerminalStyle::of(STDOUT_FILENO)));
  if (!report.why_undecided.empty()) warn(report.why_undecided);
  return exit_status(report.conclusion);
}

}  // namespace outvote
