#include "oracle/run/run_steps.h"

#include <algorithm>
#include <functional>

#include "oracle/inputs/sources.h"
#include "oracle/panel/follow_up.h"
#include "oracle/panel/triage_settings.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/register/recheck.h"
#include "oracle/rulings/former_ids.h"
#include "oracle/rulings/ruled_inputs.h"
#include "oracle/run/vector_scores.h"
#include "oracle/spec/scoring.h"

namespace outvote {
namespace {

// Each is a share of the time that is left when that step begins.
constexpr double share_for_rulings = 0.5;
constexpr double share_for_vectors = 0.25;
constexpr double share_for_findings = 0.25;

constexpr double seconds_to_confirm = 60;

}  // namespace

RunSteps::RunSteps(const Spec& spec, const LivePanel& live, const Inputs& inputs, std::size_t jobs,
                   const std::vector<Swap>& baselines)
    : spec_(spec),
      live_(live),
      inputs_(inputs),
      settings_{.jobs = jobs,
                .interrupt = &interrupted(),
                .triage = triage_settings(spec.panel()),
                .repairs = repair_rules(spec.panel(), live.members)},
      acceptance_(live, spec),
      baselines_(spec, baselines) {}

void RunSteps::open(Store& store, RunId run, const Budget& budget, const Stopwatch& watch) {
  const auto within = [&](double share, const std::function<void(std::optional<double>)>& step) {
    if (!budget.seconds) return step(std::nullopt);
    const double start = watch.seconds();
    const double allowed = share * std::max(0.0, *budget.seconds - (start - overrun_));
    step(allowed);
    overrun_ += std::max(0.0, watch.seconds() - start - allowed);
  };
  within(share_for_rulings,
         [&](auto seconds) { run_ruled_inputs(live_, spec_, store, run, seconds); });
  within(share_for_vectors, [&](auto seconds) { run_vectors(live_, spec_, store, run, seconds); });
  within(share_for_findings, [&](auto seconds) {
    recheck_findings(live_, spec_, inputs_.generators(), settings_.triage, store, run, seconds);
  });
}

void RunSteps::run_cases(Store& store, RunId run, const Budget& budget, const Stopwatch& watch,
                         Progress& progress) {
  CampaignSettings settings = settings_;
  settings.budget = budget;
  settings.seconds_spent = watch.seconds() - overrun_;
  if (const bool watches = acceptance_.is_needed(); watches || !baselines_.empty()) {
    settings.observe = [this, watches](const Case& subject, const Signature& signature) {
      if (watches) acceptance_.observe(subject, signature);
      baselines_.observe(subject, signature);
    };
  }
  run_campaign(live_.roster, *live_.judge, inputs_, settings, store, run, progress);
}

void RunSteps::confirm_the_rest(Store& store, RunId run) const {
  const auto is_unconfirmed = [](const Finding& finding) {
    return finding.confirmation.stability == Stability::unconfirmed && finding.stands();
  };
  if (interrupted() ||
      std::ranges::none_of(score_run(store, run, spec_).findings, is_unconfirmed)) {
    return;
  }
  warn("the gate goes by confirmed findings, so triage gets up to a minute more");
  continue_triage(live_.roster, *live_.judge, inputs_.generators(), settings_, seconds_to_confirm,
                  store, run);
}

void RunSteps::close(Store& store, RunId run) {
  store_former_ids(live_, inputs_.generators(), settings_.triage, spec_.rulings(), store, run);
  if (acceptance_.is_needed()) acceptance_.store_findings(settings_.triage, store, run);
  if (!interrupted()) {
    baselines_.find_hidden(live_, inputs_.generators(), settings_.triage, store, run);
    baselines_.store_answers(store, run);
  }
  store_follow_ups(spec_, live_, store, run);
}

}  // namespace outvote
