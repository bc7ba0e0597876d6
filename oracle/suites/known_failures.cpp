#include "oracle/suites/known_failures.h"

#include <algorithm>

#include "core/execution/panel_runner.h"
#include "core/model/dissent.h"
#include "oracle/process/signals.h"
#include "oracle/rulings/by_cause.h"
#include "oracle/vectors/checker.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;
using KnownInputs = std::multimap<std::uint64_t, const FiledRuling*>;

/// Nothing if the ruling is about anybody.
std::optional<std::vector<std::string>> named_by(const FiledRuling& ruling) {
  return ruling.only.empty() ? ruling.blamed : ruling.only;
}

void mark_by_input(const TestVector& vector, const KnownInputs& known,
                   const std::vector<Member>& members, TestedVector& tested) {
  const bool all_pass = std::ranges::all_of(
      tested.results, [](const VectorResult& result) { return result.outcome == Outcome::passed; });
  std::uint64_t key = 0;
  for (std::size_t step = 0; step < vector.steps.size(); ++step) {
    key = input_key(key, vector.subject.step(step));
    for (auto [entry, end] = known.equal_range(key); entry != end; ++entry) {
      const std::optional<std::vector<std::string>> names = named_by(*entry->second);
      for (std::size_t member = 0; member < members.size(); ++member) {
        VectorResult& result = tested.results[member];
        const bool fits = result.outcome == Outcome::failed
                              ? result.step == step
                              : result.outcome == Outcome::passed && (names || all_pass);
        if (!fits || (names && std::ranges::count(*names, members[member].name) == 0)) continue;
        result.known = true;
        result.ruling = entry->second->finding;
      }
    }
  }
}

/// Null unless a ruling tracks the member's answer, excuses it, or holds it right.
const Ruling* cover_for(const Finding& finding, std::size_t member, const Rulebook& rulebook) {
  const Verdict& verdict = finding.vote.verdict;
  if (!contains(finding.known_for, member) && !contains(finding.excused, member) &&
      (verdict.basis != Basis::ruling || verdict.blames(member))) {
    return nullptr;
  }
  if (!finding.classes.empty()) return rulebook.classes()[finding.classes.front()];
  return finding.ruling ? &*finding.ruling : nullptr;
}

}  // namespace

void mark_known_failures(const LivePanel& live, const Spec& spec, TestReport& report) {
  if (spec.rulings().empty()) return;
  KnownInputs known;
  for (const FiledRuling& ruling : spec.rulings()) {
    if (ruling.kind != Ruling::Kind::known || ruling.scope == Ruling::Scope::inputs) continue;
    known.emplace(input_key(ruling.subject), &ruling);
  }
  const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
  CauseJudge by_cause(live, spec, rulebook);
  const bool any_on_finding =
      std::ranges::count(spec.rulings(), Ruling::Scope::finding, &FiledRuling::scope) > 0;
  PanelRunner runner(live.roster, *live.judge);
  for (std::size_t index = 0; index < report.vectors.size(); ++index) {
    const TestVector& vector = spec.vectors()[index];
    mark_by_input(vector, known, live.members, report.vectors[index]);
    std::map<std::size_t, std::vector<Finding>> by_step;
    for (std::size_t member = 0; member < live.members.size(); ++member) {
      VectorResult& result = report.vectors[index].results[member];
      if (result.outcome != Outcome::failed || result.known) continue;
      std::vector<Finding>& decisions = by_step[result.step];
      if (decisions.empty()) {
        const Case subject = input_up_to(vector, result.step);
        const std::vector<Example> now = runner.examples({&subject, 1}, {.stop = &interrupted()});
        stop_if_interrupted();
        if (now.front().step != result.step) continue;
        // A vector is about one thing, so a class that holds its input holds its failure.
        decisions.push_back(rulebook.decide_alone(now.front()));
        if (any_on_finding) decisions.push_back(by_cause.decide(now.front()));
      }
      for (const Finding& decision : decisions) {
        const Ruling* ruling = cover_for(decision, member, rulebook);
        if (ruling == nullptr) continue;
        result.known = true;
        result.ruling = ruling->finding;
      }
    }
  }
}

}  // namespace outvote
