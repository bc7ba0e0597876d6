#include "cli/publish.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include <set>
#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "core/store/reviews.h"
#include "oracle/process/messages.h"
#include "oracle/register/history.h"
#include "oracle/replay/reproducer.h"
#include "reports/terminal/terminal.h"
#include "reports/wording/observations.h"
#include "reports/write.h"
#include "voting/scoring/gate.h"

namespace outvote {
namespace {

void warn_of_reference(Scorecard& card, const PanelConfig& panel) {
  if (!panel.reference) return;
  if (auto warning = reference_warning(card, *panel.reference, !panel.inputs.mutate)) {
    card.notices.push_back(std::move(*warning));
  }
}

/// A finding of an earlier run has other members, and so gets none.
void attach_reproducers(const Scorecard& card, const PanelConfig& panel, ReportOptions& options) {
  std::set<std::string> ids;
  for (const Finding& finding : card.findings) ids.insert(finding.id);
  options.attachments =
      [&card, ids, reproducer = std::make_shared<const Reproducer>(panel)](const Finding& finding) {
        std::vector<Attachment> files;
        if (!ids.contains(finding.id)) return files;
        if (std::optional<std::string> text = reproducer->render(finding, card.run.members)) {
          files.push_back({reproducer->file_name(), std::move(*text)});
        }
        return files;
      };
}

FailOn parse_fail_on(const std::string& word) {
  if (word == "any") return FailOn::any;
  if (word == "new") return FailOn::fresh;
  if (word == "regression") return FailOn::regression;
  if (word == "never") return FailOn::never;
  throw Error(fmt::format("expected any, new, regression or never, not '{}'", word));
}

/// Whoever has hidden the names once must not give them away by leaving out a flag.
bool hides_names(Store& store, const PanelConfig& panel, std::optional<bool> asked) {
  constexpr std::string_view setting = "hide_names";
  if (!asked) return panel.hide_names || load_setting(store, setting).value_or(false);
  save_setting(store, setting, *asked);
  store.commit();
  return *asked;
}

int exit_status(const Scorecard& card, const GateResult& result) {
  // A shard's share of a small campaign may well be empty.
  const bool empty_share = card.run.cases == 0 && card.run.shard.count > 1 && card.run.finished;
  if (result.obstacle && !empty_share) {
    warn(obstacle_text(result, card).plain());
    return exit_trouble;
  }
  return result.failures.empty() ? exit_clean : exit_found;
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
  flags.add("--fail-on", "WHAT",
            "What gives exit status 1: any (default), new, regression or never",
            [this](const std::string& word) { gate.fail_on = parse_fail_on(word); });
  flags.add("--fail-for", "TEAM", "Fail only on findings that blame this team",
            store_in(gate.team));
  flags.add(
      "--baseline", "NAME=BUILD",
      "An earlier build of NAME, for --fail-on regression; as in --swap",
      [this](const std::string& text) {
        Swap baseline = Swap::parse(text);
        baseline.flag = "--baseline";
        if (std::ranges::count(baselines, baseline.name, &Swap::name) > 0) {
          throw Error(fmt::format("{} has a baseline already", baseline.name));
        }
        baselines.push_back(std::move(baseline));
      },
      Flags::Count::any);
  flags.add("--hide-names", "", "Keep the other teams' names out of each team's pages, from now on",
            [this](const std::string&) { hide_names = true; });
  flags.add("--show-names", "", "Undo --hide-names",
            [this](const std::string&) { hide_names = false; });
}

void ReportFlags::check(const PanelConfig& panel) const {
  if (gate.team) check_team(panel, "--fail-for", *gate.team);
}

void ReportFlags::require_baseline() const {
  if (gate.fail_on != FailOn::regression || !baselines.empty()) return;
  throw Error("--fail-on regression needs --baseline NAME=BUILD, the build to compare with");
}

int publish(Store& store, RunId run, const Spec& spec, const ReportFlags& flags,
            const std::filesystem::path& out) {
  const PanelConfig& panel = spec.panel();
  flags.check(panel);
  Scorecard card = score_with_history(store, run, spec, flags.rank_by);
  warn_of_reference(card, panel);
  const bool is_latest = run == load_run_ids(store).back();
  const std::filesystem::path folder =
      is_latest ? out : out / "runs" / std::to_string(card.history->runs.back().number);
  ReportOptions options{.hide_names = hides_names(store, panel, flags.hide_names)};
  const GateResult result = apply_gate(flags.gate, card);
  if (!is_latest) options.store_folder = out;
  attach_reproducers(card, panel, options);
  write_reports(card, result, folder, options);
  if (is_latest) set_reported(store, run);
  store.commit();
  print(render_summary(card, result, folder, TerminalStyle::of(STDOUT_FILENO)));
  return exit_status(card, result);
}

}  // namespace outvote
