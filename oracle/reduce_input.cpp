#include "oracle/reduce_input.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/dissent.h"
#include "core/secrets/answers.h"
#include "core/triage/triage.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "voting/scoring/listing.h"

namespace outvote {
namespace {

/// A fault that shows in 28% of runs escapes this many once in 50 times.
constexpr std::uint32_t looks = 12;
constexpr int budget_factor = 20;

std::optional<Example> divergence_of(Experiments& experiments, const Case& subject) {
  const MemberList& everyone = experiments.everyone();
  Example example;
  const Signature& signature = example.signature;
  // The processes are new at the first look.
  experiments.rerun(
      {.processes = looks, .fresh = everyone, .first_fresh = MemberList()}, [&](Rerun::Try) {
        stop_if_interrupted();
        example = experiments.ask(subject, everyone, retry_patience);
        return signature.divergent() || has_status(signature, Status::timeout) ? Rerun::Next::stop
                                                                               : Rerun::Next::run;
      });
  return signature.divergent() ? std::optional(example) : std::nullopt;
}

}  // namespace

ReducedInput reduce_input(const Panel& given, const Case& subject, const ReduceLimits& limits) {
  const PanelConfig& panel = given.config();
  const LivePanel live(panel);
  TriageSettings settings = triage_settings(panel);
  settings.tries = limits.tries.value_or(budget_factor * settings.tries);
  settings.seconds = limits.seconds.value_or(budget_factor * settings.seconds);
  // What an interrupt leaves must still be confirmed, so it only hurries the work.
  Triage triage(live.roster, *live.judge, load_languages(panel), settings);
  Experiments& experiments = triage.experiments();
  // The limits are for all of the input's symptoms together.
  experiments.most_tries = settings.tries;
  const Stopwatch watch;
  experiments.hurry = [&] { return interrupted() || watch.seconds() > settings.seconds; };
  const std::optional<Example> example = divergence_of(experiments, subject);
  if (!example) return {};

  ReducedInput reduced{.diverged = true, .members = live.members};
  std::set<Bytes> inputs;
  for (const auto& [symptom, result] : triage.examine(*example)) {
    if (result.outcome == Explanation::Outcome::invalid) return {.diverged = true, .invalid = true};
    if (result.away) {
      throw Error(fmt::format("{} could no longer be started or reached: {}",
                              live.members[result.away->member].name, result.away->reason));
    }
    if (result.postponed) reduced.unfinished = result.postponed;
    for (const CoreRef& core : result.cores) {
      const CoreRecord& record = core->record;
      if (!inputs.insert(record.smallest.subject.input).second) continue;
      reduced.findings.push_back(make_finding(record, *live.judge));
    }
  }
  std::ranges::stable_sort(reduced.findings, {}, [](const Finding& finding) {
    return finding.vote.example.subject.input.size();
  });
  if (!reduced.findings.empty()) reduced.smallest = reduced.findings[0].vote.example.subject;
  for (Finding& finding : reduced.findings) hide_secrets_in(finding.vote);
  reduced.tries = experiments.tries();
  return reduced;
}

}  // namespace outvote
