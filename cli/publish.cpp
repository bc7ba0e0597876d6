#include "cli/publish.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "core/model/error.h"
#include "core/store/examples.h"
#include "core/store/input_counts.h"
#include "oracle/console.h"
#include "oracle/follow_up.h"
#include "oracle/replay/reproducer.h"
#include "oracle/rulings/review.h"
#include "reports/lists.h"
#include "reports/observations.h"
#include "reports/terminal.h"
#include "reports/write.h"
#include "voting/judge.h"

namespace outvote {
namespace {

void warn_of_reference(Scorecard& card, const Panel& panel) {
  if (!panel.reference) return;
  if (auto warning = reference_warning(card, *panel.reference, !panel.inputs.mutate)) {
    card.notices.push_back(std::move(*warning));
  }
}

void attach_reproducers(const Scorecard& card, const Panel& panel, ReportOptions& options) {
  const Reproducer reproducer(panel);
  for (const Finding& finding : card.findings) {
    if (std::optional<std::string> text = reproducer.render(finding, card.run.members)) {
      options.attachments[finding.id].push_back({reproducer.file_name(), std::move(*text)});
    }
  }
}

FailOn parse_fail_on(const std::string& word) {
  if (word == "any") return FailOn::any;
  if (word == "new") return FailOn::fresh;
  if (word == "never") return FailOn::never;
  throw Error(fmt::format("expected any, new or never, not '{}'", word));
}

int exit_status(const Scorecard& card, const Gate& gate) {
  // A shard's share of a small campaign may well be empty.
  const bool empty_share = card.run.cases == 0 && card.run.shard.count > 1 && card.run.finished;
  if (const std::optional<Phrase> reason = gate.obstacle(card); reason && !empty_share) {
    warn(reason->plain());
    return exit_trouble;
  }
  return gate.failures(card).empty() ? exit_clean : exit_found;
}

}  // namespace

void ReportFlags::declare(Flags& flags) {
  flags.add("--rank-by", "WHAT", "Rank by outliers (default) or findings",
            [this](const std::string& word) {
              if (word != "outliers" && word != "findings") {
                throw Error(fmt::format("expected outliers or findings, not '{}'", word));
              }
              rank_by = word == "findings" ? RankBy::findings : RankBy::outliers;
            });
  flags.add("--fail-on", "WHAT", "Which findings give exit status 1: any (default), new or never",
            [this](const std::string& word) { gate.fail_on = parse_fail_on(word); });
  flags.add("--fail-for", "TEAM", "Fail only on findings that blame this team",
            store_in(gate.team));
  flags.add_switch("--hide-names", "Keep the other teams' names out of each team's pages",
                   hide_names);
}

void ReportFlags::check(const Panel& panel) const {
  if (!gate.team) return;
  std::vector<std::string> teams;
  for (const PanelEntry& entry : panel.implementations) {
    if (entry.member.team == *gate.team) return;
    if (std::ranges::find(teams, entry.member.team) == teams.end()) {
      teams.push_back(entry.member.team);
    }
  }
  throw Error(fmt::format("--fail-for: there is no team '{}'; the teams are {}", *gate.team,
                          word_list(teams, teams.size()).plain()));
}

int publish(Store& store, RunId run, const Panel& panel, const ReportFlags& flags,
            const std::filesystem::path& out) {
  flags.check(panel);
  Scorecard card = score_run(store, run, panel, flags.rank_by);
  warn_of_reference(card, panel);
  link_to_history(store, run, panel, card);
  ReportOptions options{.hide_names = flags.hide_names, .gate = flags.gate};
  attach_reproducers(card, panel, options);
  write_reports(card, out, options);
  print(render_summary(card, out, TerminalStyle::of(STDOUT_FILENO), flags.gate));
  return exit_status(card, flags.gate);
}

}  // namespace outvote
