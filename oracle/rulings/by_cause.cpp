#include "oracle/rulings/by_cause.h"

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/topic.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "voting/rulings/review.h"
#include "voting/rulings/variants.h"
#include "voting/scorecard.h"

namespace outvote {
namespace {

/// Whether `core` is the fault that was ruled on, and not a wider one that its input has gained.
bool is_ruled_core(const CoreRecord& core, const FiledRuling& ruling, const TriagePanel& panel) {
  if (core.smallest.subject.input.size() >= ruling.subject.input.size()) return true;
  return core.trigger &&
         (core.trigger->text == ruling.trigger ||
          id_of({party_of(core, panel.members), core.trigger->place}) == ruling.finding);
}

/// The verdict on an input, from those on its cores. None of them may be an open question.
Verdict joined_verdict(Verdict verdict, const std::vector<Finding>& cores) {
  verdict = {.confidence = Confidence::strong, .basis = Basis::ruling, .camps = verdict.camps};
  bool invalid = false;
  MemberList excused;
  for (const Finding& core : cores) {
    const Verdict& own = core.vote.verdict;
    invalid |= own.kind == VerdictKind::inconclusive;
    excused = united(excused, core.excused);
    for (const std::size_t member : accused(core)) {
      verdict.outliers = united(verdict.outliers, {member});
      verdict.confidence = std::min(verdict.confidence, own.confidence);
    }
  }
  const auto is_right = [&](const Camp& camp) {
    return std::ranges::any_of(camp.members, [&](std::size_t member) {
      return !verdict.blames(member) && !contains(excused, member);
    });
  };
  auto winner = std::ranges::find_if(verdict.camps, is_right);
  // If all who answered are excused, no ruling has called their answers wrong.
  if (winner == verdict.camps.end()) {
    winner = std::ranges::find_if(
        verdict.camps, [&](const Camp& camp) { return !verdict.blames(camp.members.front()); });
  }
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

std::vector<RuledInput> trace_ruled_findings(Triage& triage, std::span<const FiledRuling> rulings,
                                             bool lacks_generators) {
  std::vector<RuledInput> asked;
  for (const FiledRuling& ruling : rulings) {
    if (ruling.scope != Ruling::Scope::finding) continue;
    const auto has_its_input = [&](const CoreRef& core) {
      return same_input(deciding_part(core->record.smallest), ruling.subject);
    };
    if (triage.experiments().hurried() ||
        std::ranges::any_of(*triage.catalog().cores(), has_its_input))
      continue;
    const Example now = triage.experiments().ask(ruling.subject);
    asked.push_back({now, {Stability::repeatable}});
    if (!now.signature.divergent()) continue;
    for (const auto& [symptom, result] : triage.examine(now, true)) {
      for (const CoreRef& core : result.cores) {
        if (lacks_generators || is_ruled_core(core->record, ruling, triage.panel())) {
          triage.catalog().add_alias({core->id(), ruling.finding});
        }
      }
    }
  }
  return asked;
}

CauseJudge::CauseJudge(const LivePanel& live, const Spec& spec, const Rulebook& rulebook)
    : live_(live), spec_(spec), rulebook_(rulebook), record_{.run = {.members = live.members}} {}

std::vector<Finding> CauseJudge::rule_on_cores(const Example& example) {
  if (!triage_) {
    triage_.emplace(live_.roster, *live_.judge, spec_.languages(),
                    spec_.triage_settings(*live_.judge, live_.members), &interrupted());
    ruled_inputs_ =
        trace_ruled_findings(*triage_, spec_.rulings(), !spec_.panel().generators.empty());
  }
  std::set<std::string> ids;
  for (const auto& [symptom, result] : triage_->examine(example)) {
    if (result.cores.empty()) return {};
    for (const CoreRef& core : result.cores) ids.insert(core->id());
  }
  Catalog::News news = triage_->catalog().take_news();
  std::ranges::move(news.cores, std::back_inserter(record_.cores));
  record_.aliases.merge(news.aliases);
  const auto apply_rulings = [&](std::vector<Finding>& findings) {
    review_findings(rulebook_, ruled_inputs_, findings);
  };
  std::vector<Finding> cores;
  for (Finding& finding :
       make_scorecard(record_, *live_.judge, {.review = apply_rulings, .rulings = spec_.rulings()})
           .findings) {
    for (Finding& core : cores_of(std::move(finding))) {
      if (ids.contains(core.core)) cores.push_back(std::move(core));
    }
  }
  const auto is_listed = [&](const std::string& id) {
    return std::ranges::count(cores, id, &Finding::core) > 0;
  };
  return std::ranges::all_of(ids, is_listed) ? cores : std::vector<Finding>();
}

Finding CauseJudge::decide(Example example) {
  Finding finding = rulebook_.decide(example);
  if (rulebook_.classes().empty() || !finding.stands() || !example.signature.divergent() ||
      finding.vote.verdict.basis == Basis::ruling) {
    return finding;
  }
  // A reduction takes seconds, and enters no class that its input is outside.
  if (std::ranges::count(rulebook_.rulings(), Ruling::Scope::finding, &FiledRuling::scope) == 0 &&
      rulebook_.classes_of(example.subject).empty()) {
    return finding;
  }
  std::vector<Finding> cores;
  try {
    cores = rule_on_cores(example);
  } catch (const TriageStopped&) {
    throw Error("interrupted");
  }
  if (std::ranges::all_of(cores, [](const Finding& core) { return core.classes.empty(); }))
    return finding;

  bool stands = false;
  bool overruled = false;
  bool question = false;
  MemberList unknown;
  for (const Finding& core : cores) {
    const Verdict& verdict = core.vote.verdict;
    stands |= core.stands();
    overruled |= verdict.basis == Basis::ruling || !core.excused.empty();
    question |= verdict.open() && !core.implementation;
    finding.known_for = united(finding.known_for, core.known_for);
    finding.excused = united(finding.excused, core.excused);
    finding.classes.insert(finding.classes.end(), core.classes.begin(), core.classes.end());
    std::ranges::set_difference(accused(core), core.known_for, std::back_inserter(unknown));
  }
  std::erase_if(finding.known_for,
                [&](std::size_t one) { return std::ranges::count(unknown, one) > 0; });
  if (overruled && !question) {
    const Verdict verdict = joined_verdict(finding.vote.verdict, cores);
    finding.vote = make_vote(*live_.judge, std::move(example), verdict);
  }
  // Of the rulings, one of kind `known` is shown exactly if nothing else stands.
  for (const Finding& core : cores) {
    if (!core.ruling || core.classes.empty()) continue;
    const bool known = core.ruling->kind == Ruling::Kind::known;
    if (known ? !stands : !finding.ruling && !question) finding.ruling = core.ruling;
  }
  return finding;
}

}  // namespace outvote
