#include <fmt/format.h>

#include <outvote/results.hpp>
#include <set>

#include "core/store/reviews.h"
#include "oracle/register/history.h"
#include "oracle/replay/reproducer.h"
#include "oracle/spec/open_run.h"
#include "reports/terminal/terminal.h"
#include "reports/wording/gate_wording.h"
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
        return ids.contains(finding.id) ? reproducer->render(finding, card.run.members)
                                        : std::vector<Attachment>();
      };
}

/// Whoever has hidden the names once must not give them away by leaving out a flag.
bool hides_names(Store& store, const PanelConfig& panel, std::optional<bool> asked) {
  constexpr std::string_view setting = "hide_names";
  if (!asked) return panel.hide_names || load_setting(store, setting).value_or(false);
  save_setting(store, setting, *asked);
  store.commit();
  return *asked;
}

/// Writes again, with hidden names, the reports of each earlier run that has some.
void rewrite_earlier_runs(OpenRun& open, RankBy order) {
  const std::vector<RunId> runs = load_run_ids(*open.store);
  for (std::size_t number = 1; number <= runs.size(); ++number) {
    const std::filesystem::path folder = open.folder / "runs" / std::to_string(number);
    if (!std::filesystem::exists(folder)) continue;
    const Scorecard card = score_with_history(*open.store, runs[number - 1], open.spec, order);
    ReportOptions options{.hide_names = true, .store_folder = open.folder};
    attach_reproducers(card, open.panel.config(), options);
    write_reports(card, apply_gate({}, card), folder, options);
  }
}

void conclude(Report& report) {
  const RunInfo& run = report.scorecard->run;
  // A shard's share of a small campaign may well be empty.
  const bool empty_share = run.cases == 0 && run.shard.count > 1 && run.finished;
  if (report.gate.obstacle && !empty_share) {
    report.conclusion = Conclusion::undecided;
    report.why_undecided = obstacle_text(report.gate, *report.scorecard).plain();
  } else if (report.gate.failure_count() > 0) {
    report.conclusion = Conclusion::failed;
  }
}

}  // namespace

std::string Report::summary() const {
  return render_summary(*scorecard, gate, folder, {});
}

Results::Results(std::unique_ptr<OpenRun> run) : run_(std::move(run)) {}
Results::Results(Results&&) noexcept = default;
Results& Results::operator=(Results&&) noexcept = default;
Results::~Results() = default;

Results Results::open(const std::filesystem::path& folder, const OpenOptions& options) {
  auto store = std::make_unique<Store>(
      folder, options.read_only ? Store::Access::read : Store::Access::update);
  const std::vector<RunId> runs = load_run_ids(*store);
  const std::size_t number = options.run.value_or(runs.size());
  if (number == 0) throw Error("--run: runs are counted from 1");
  if (number > runs.size()) {
    throw Error(fmt::format("--run: the latest run in {} is {}", folder.string(), runs.size()));
  }
  const RunId run = runs[number - 1];
  auto open = std::make_unique<OpenRun>(options.panel(load_panel_path(*store, run)), folder);
  open->store = std::move(store);
  open->run = run;
  open->read_only = options.read_only;
  return Results(std::move(open));
}

const Panel& Results::panel() const {
  return run_->panel;
}

Scorecard Results::score(RankBy order) {
  return score_with_history(*run_->store, run_->run, run_->spec, order);
}

Report Results::write_reports(const ReportSettings& settings) {
  const PanelConfig& panel = run_->panel.config();
  const std::filesystem::path& out = run_->folder;
  Store& store = *run_->store;
  if (run_->read_only) {
    throw Error(fmt::format("{} was opened read-only, so no reports can be written", out.string()));
  }
  if (settings.gate.team) check_team(panel, "--fail-for", *settings.gate.team);

  const auto card = std::make_shared<Scorecard>(score(settings.rank_by));
  warn_of_reference(*card, panel);
  const bool is_latest = run_->run == load_run_ids(store).back();
  Report report{is_latest ? out : out / "runs" / std::to_string(card->history->runs.back().number),
                card, apply_gate(settings.gate, *card)};
  conclude(report);

  ReportOptions options{.hide_names = hides_names(store, panel, settings.hide_names)};
  if (!is_latest) options.store_folder = out;
  attach_reproducers(*card, panel, options);
  outvote::write_reports(*card, report.gate, report.folder, options);
  if (is_latest) set_reported(store, run_->run);
  // The pages that `report --run` has left must not go on naming the others.
  constexpr std::string_view named = "earlier_runs_named";
  if (!options.hide_names && !is_latest) save_setting(store, named, true);
  if (options.hide_names && load_setting(store, named).value_or(true)) {
    rewrite_earlier_runs(*run_, settings.rank_by);
    save_setting(store, named, false);
  }
  store.commit();
  return report;
}

}  // namespace outvote
