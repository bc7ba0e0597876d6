#include "oracle/reduce_input.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/dissent.h"
#include "core/secrets/answers.h"
#include "core/triage/examine.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "voting/scorecard.h"

namespace outvote {
namespace {

/// A fault that shows in 28% of runs escapes this many once in 50 times.
constexpr std::uint32_t looks = 12;
constexpr int budget_factor = 20;

std::optional<Signature> divergence_of(Experiments& experiments, const Case& subject) {
  const MemberList& everyone = experiments.everyone();
  Signature signature;
  // The processes are new at the first look.
  experiments.rerun(
      {.processes = looks, .fresh = everyone, .first_fresh = MemberList()}, [&](Rerun::Try) {
        stop_if_interrupted();
        signature = experiments.ask(subject, everyone, retry_patience).signature;
        return signature.divergent() || has_status(signature, Status::timeout) ? Rerun::Next::stop
                                                                               : Rerun::Next::run;
      });
  return signature.divergent() ? std::optional(signature) : std::nullopt;
}

}  // namespace

ReducedInput reduce_input(const Panel& given, const Case& subject, const ReduceLimits& limits) {
  const PanelConfig& panel = given.config();
  const LivePanel live(panel);
  TriageSettings settings = triage_settings(panel);
  settings.tries = limits.tries.value_or(budget_factor * settings.tries);
  settings.seconds = limits.seconds.value_or(budget_factor * settings.seconds);
  const Generators languages = load_languages(panel);
  // What an interrupt leaves must still be confirmed, so it only hurries the work.
  Experiments experiments(
      live.roster, *live.judge, languages, settings, [] { return interrupted().load(); }, nullptr);
  const std::optional<Signature> signature = divergence_of(experiments, subject);
  if (!signature) return {};

  Catalog catalog(live.members, *live.judge, {});
  const Examination result =
      examine(experiments, catalog, QueuedCase{{subject, {*signature}}}, true);
  if (result.explanation.outcome == Explanation::Outcome::invalid) {
    return {.diverged = true, .invalid = true};
  }
  if (result.away) {
    throw Error(fmt::format("{} could no longer be started or reached: {}",
                            live.members[result.away->member].name, result.away->reason));
  }
  ReducedInput reduced{.diverged = true,
                       .unfinished = result.postponed,
                       .members = live.members,
                       .tries = experiments.tries()};
  const std::vector<CoreRecord> records = catalog.take_news().cores;
  for (const CoreRef& core : result.cores) {
    const CoreRecord& record = *std::ranges::find(records, core->id, &CoreRecord::id);
    if (reduced.findings.empty()) reduced.smallest = record.smallest.subject;
    hide_secrets_in(reduced.findings.emplace_back(make_finding(record, *live.judge)).vote);
  }
  return reduced;
}

}  // namespace outvote
