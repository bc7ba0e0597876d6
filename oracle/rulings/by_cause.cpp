#include "oracle/rulings/by_cause.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/model/error.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "voting/rulings/review.h"
#include "voting/rulings/variants.h"
#include "voting/scorecard.h"

namespace outvote {
namespace {

Examination examine_input(Experiments& experiments, Catalog& catalog, const Example& example) {
  return examine(experiments, catalog,
                 QueuedCase{{example.subject, {example.signature}, 0, QueuedCase::Origin::corpus}});
}

/// Whether `core` is the fault that was ruled on, and not another that its input has gained.
bool is_ruled_core(const KnownCore& core, const FiledRuling& ruling) {
  return core.finding == ruling.finding ||
         same_input(deciding_part(core.example), ruling.subject) ||
         (!ruling.trigger.empty() && core.trigger == ruling.trigger);
}

/// The verdict on an input, from those on its cores. None of them may be an open question.
Verdict joined_verdict(Verdict verdict, const Explanation& explanation,
                       const std::map<std::string, Finding>& cores) {
  verdict = {.confidence = Confidence::strong, .basis = Basis::ruling, .camps = verdict.camps};
  bool invalid = false;
  MemberList excused;
  for (const Charge& charge : explanation.charges) {
    const Finding& core = cores.at(charge.core);
    const Verdict& own = core.vote.verdict;
    invalid |= own.kind == VerdictKind::inconclusive;
    excused = united(excused, core.excused);
    for (const std::size_t member : charge.members) {
      if (!own.blames(member)) continue;
      verdict.outliers = united(verdict.outliers, {member});
      verdict.confidence = std::min(verdict.confidence, own.confidence);
    }
  }
  const auto is_right = [&](const Camp& camp) {
    return std::ranges::any_of(camp.members, [&](std::size_t member) {
      return !verdict.blames(member) && !contains(excused, member);
    });
  };
  const auto winner = std::ranges::find_if(verdict.camps, is_right);
  if (!verdict.outliers.empty()) {
    verdict.kind = VerdictKind::outlier;
  } else {
    verdict.confidence = Confidence::none;
    if (invalid) return verdict;
    verdict.kind = VerdictKind::agree;
  }
  if (winner != verdict.camps.end()) verdict.winner = winner - verdict.camps.begin();
  return verdict;
}

}  // namespace

std::multimap<std::string, std::string> trace_ruled_findings(Experiments& experiments,
                                                             Catalog& catalog,
                                                             std::span<const FiledRuling> rulings) {
  std::multimap<std::string, std::string> ids;
  for (const FiledRuling& ruling : rulings) {
    if (ruling.scope != Ruling::Scope::finding) continue;
    const auto has_its_input = [&](const CoreRef& core) {
      return same_input(deciding_part(core->example), ruling.subject);
    };
    if (experiments.hurried() || std::ranges::any_of(*catalog.cores(), has_its_input)) continue;
    const Example now = experiments.ask(ruling.subject);
    if (!now.signature.divergent()) continue;
    for (const CoreRef& core : examine_input(experiments, catalog, now).cores) {
      if (is_ruled_core(*core, ruling)) ids.emplace(core->id, ruling.finding);
    }
  }
  return ids;
}

CauseJudge::CauseJudge(const LivePanel& live, const Spec& spec, const Rulebook& rulebook)
    : live_(live),
      spec_(spec),
      rulebook_(rulebook),
      catalog_(live.members, *live.judge, {}),
      record_{.run = {.members = live.members}} {}

std::map<std::string, Finding> CauseJudge::rule_on_cores(const Examination& result) {
  std::ranges::move(catalog_.take_news().cores, std::back_inserter(record_.causes));
  const auto apply_rulings = [&](std::vector<Finding>& findings) {
    review_findings(rulebook_, {}, findings);
  };
  std::map<std::string, Finding> cores;
  for (Finding& finding :
       make_scorecard(record_, *live_.judge, {.review = apply_rulings}).findings) {
    for (Finding& core : cores_of(std::move(finding))) {
      const std::string id = core.core;
      if (std::ranges::count(result.cores, id, &KnownCore::id) > 0) cores[id] = std::move(core);
    }
  }
  return cores;
}

Finding CauseJudge::decide(Example example) {
  Finding finding = rulebook_.decide(example);
  if (rulebook_.classes().empty() || !finding.stands() || !example.signature.divergent() ||
      finding.vote.verdict.basis == Basis::ruling) {
    return finding;
  }
  Examination result;
  try {
    if (!experiments_) {
      settings_ = triage_settings(spec_.panel());
      experiments_.emplace(live_.roster, *live_.judge, spec_.languages(), settings_, nullptr,
                           &interrupted());
      record_.former_ids = trace_ruled_findings(*experiments_, catalog_, rulebook_.rulings());
    }
    result = examine_input(*experiments_, catalog_, example);
  } catch (const TriageStopped&) {
    throw Error("interrupted");
  }
  const std::map<std::string, Finding> cores = rule_on_cores(result);
  const auto is_ruled = [](const auto& entry) { return !entry.second.classes.empty(); };
  if (result.explanation.outcome != Explanation::Outcome::traced || result.postponed ||
      cores.size() < result.cores.size() || std::ranges::none_of(cores, is_ruled)) {
    return finding;
  }

  bool stands = false;
  bool overruled = false;
  bool question = false;
  MemberList unknown;
  for (const auto& [id, core] : cores) {
    const Verdict& verdict = core.vote.verdict;
    stands |= core.stands();
    overruled |= verdict.basis == Basis::ruling || !core.excused.empty();
    question |= verdict.open() && verdict.kind != VerdictKind::outlier;
    finding.known_for = united(finding.known_for, core.known_for);
    finding.excused = united(finding.excused, core.excused);
    finding.classes.insert(finding.classes.end(), core.classes.begin(), core.classes.end());
    std::ranges::set_difference(verdict.outliers, core.known_for, std::back_inserter(unknown));
  }
  std::erase_if(finding.known_for,
                [&](std::size_t one) { return std::ranges::count(unknown, one) > 0; });
  if (overruled && !question) {
    const Verdict verdict = joined_verdict(finding.vote.verdict, result.explanation, cores);
    finding.vote = make_vote(*live_.judge, std::move(example), verdict);
  }
  // Of the rulings, one of kind `known` is shown exactly if nothing else stands.
  for (const auto& [id, core] : cores) {
    if (!core.ruling || core.classes.empty()) continue;
    const bool known = core.ruling->kind == Ruling::Kind::known;
    if (known ? !stands : !finding.ruling && !question) finding.ruling = core.ruling;
  }
  return finding;
}

}  // namespace outvote
