#include "oracle/rulings/known.h"

#include <algorithm>

#include "core/execution/panel_runner.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/topic.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "oracle/spec/scoring.h"
#include "voting/rulings/known_symptoms.h"
#include "voting/rulings/variants.h"

namespace outvote {
namespace {

/// Tracking a fault that a ruling brought to light must not hand the blame back to the vote.
void inherit(const FiledRuling& earlier, FiledRuling& ruling) {
  ruling.answers = earlier.answers;
  ruling.right = earlier.right;
  ruling.unordered = earlier.unordered;
  ruling.symptoms = earlier.symptoms;
  if (ruling.reason.empty()) ruling.reason = earlier.reason;
  if (ruling.citation.empty()) ruling.citation = earlier.citation;
}

/// Those of the members that the ruling is about, and that are wrong on `core`.
void add_symptoms_on(const Finding& core, const std::vector<Member>& members, const Judge& judge,
                     FiledRuling& ruling) {
  const Verdict& verdict = core.vote.verdict;
  for (const std::size_t member : united(verdict.outliers, core.vector_failures)) {
    const std::string& name = members[member].name;
    if (!ruling.only.empty() && std::ranges::count(ruling.only, name) == 0) continue;
    add_symptom(symptom_lines(name, core, member, judge), ruling);
  }
  if (ruling.only.empty() && verdict.open() && verdict.kind != VerdictKind::outlier) {
    add_symptom({{std::string(question_line)}}, ruling);
  }
}

// The rest see what `ruling` covers while `spec` has it with no symptoms, and so for any.

void add_symptoms_of_run(Store& store, const Spec& spec, FiledRuling& ruling) {
  const Scorecard card = score_run(store, load_run_ids(store).back(), spec);
  const std::unique_ptr<Judge> judge = spec.judge_for(card.run);
  const auto coverage = std::ranges::find_if(
      card.classes, [&](const ClassCoverage& one) { return same_scope(one.ruling, ruling); });
  for (const Finding& finding : card.findings) {
    if (std::ranges::count(coverage->findings, finding.id) == 0) continue;
    for (const Finding& core : cores_of(finding)) {
      add_symptoms_on(core, card.run.members, *judge, ruling);
    }
  }
  const Rulebook alone(std::vector{spec.rulings().back()}, *judge, card.run.members,
                       {.rules_of = [&](const Case& subject) { return spec.rules_of(subject); }});
  for (const Lapse& lapse : card.lapses) {
    const bool was_seen = lapse.kind < Lapse::Kind::unexplained && !lapse.of_baseline;
    if (!was_seen || !alone.tracks(lapse.example, lapse.member)) continue;
    add_symptom(symptom_lines(card.run.members[lapse.member].name,
                              alone.decide_alone(lapse.example), lapse.member, *judge),
                ruling);
  }
}

void add_symptoms_of_vectors(const Spec& spec, FiledRuling& ruling) {
  const ClassMatcher matcher(ruling.inputs);
  std::vector<Case> cases;
  for (std::size_t index = 0; index < spec.vectors().size(); ++index) {
    const Case subject = spec.vectors().at(index)->subject;
    const bool describe = matcher.needs_rules();
    if (matcher.holds(subject, describe ? spec.rules_of(subject) : std::vector<std::string>()))
      cases.push_back(subject);
  }
  if (cases.empty()) return;
  const LivePanel live(spec.panel());
  const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
  PanelRunner runner(live.roster, *live.judge);
  for (Example& example : runner.examples(cases, {.stop = &interrupted()})) {
    Finding finding = rulebook.decide_alone(std::move(example));
    std::erase_if(finding.vector_failures, [&](std::size_t member) {
      return matcher.with_error(finding.vote.example, {member}).empty();
    });
    if (finding.vector_failures.empty()) continue;
    finding.vote.verdict = {};
    add_symptoms_on(finding, live.members, *live.judge, ruling);
  }
  stop_if_interrupted();
}

}  // namespace

void complete_known_ruling(FiledRuling& ruling, const StoredFinding* seen, Spec& spec,
                           Store* store) {
  for (const FiledRuling& earlier : spec.rulings()) {
    const bool only_excuses = earlier.kind != Ruling::Kind::known && !earlier.only.empty();
    if (same_scope(earlier, ruling) && !only_excuses) inherit(earlier, ruling);
  }
  if (seen != nullptr) {
    const std::unique_ptr<Judge> judge = spec.judge_for(seen->members, seen->left_out);
    for (const Finding& core : cores_of(seen->finding)) {
      add_symptoms_on(core, seen->members, *judge, ruling);
    }
  }
  if (ruling.scope != Ruling::Scope::inputs) return;
  FiledRuling for_any = ruling;
  for_any.symptoms.clear();
  spec.add(for_any);
  if (store != nullptr) add_symptoms_of_run(*store, spec, ruling);
  // A run has its vectors' failures among its findings.
  if (ruling.symptoms.empty()) add_symptoms_of_vectors(spec, ruling);
  if (ruling.symptoms.empty()) {
    throw Error(
        "--known covers the faults that have been seen, and neither the latest run nor a test "
        "vector shows one in that class");
  }
}

}  // namespace outvote
