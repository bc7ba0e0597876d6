#include "oracle/rulings/decision.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/execution/roster.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/nearest.h"
#include "core/model/topic.h"
#include "core/secrets/answers.h"
#include "oracle/panel/sections.h"
#include "voting/register/fix_evidence.h"
#include "voting/rulings/field_ruling.h"

namespace outvote {
namespace {

void check_name(const std::string& name, const PanelConfig& panel) {
  const std::vector<std::string> names = names_of(panel.implementations);
  if (std::ranges::count(names, name) > 0) return;
  throw Error(fmt::format(R"({} has no implementation "{}"; the nearest is "{}")",
                          panel.file.string(), name, nearest(name, names)));
}

Answer answer_of(const std::string& name, const StoredFinding& seen, const PanelConfig& panel) {
  const std::optional<std::size_t> member = find_member(seen.members, name);
  if (!member) {
    throw Error(fmt::format(R"(no implementation "{}" took part; the nearest is "{}")", name,
                            nearest(name, seen.names(all_members(seen.members.size())))));
  }
  const Answer& answer = seen.finding.vote.example.answers[*member];
  if (!answered(answer.status)) {
    throw Error(fmt::format("{} gave no answer that could be right: its status is {}", name,
                            to_string(answer.status)));
  }
  Answer kept = portable(answer, panel);
  hide_secrets_in(kept, seen.finding.vote.example.subject.input);
  return kept;
}

}  // namespace

void Decision::check() const {
  const std::vector<bool> made = {right.has_value(),
                                  !allow.empty() || !expected.empty(),
                                  known.has_value(),
                                  invalid,
                                  !unordered.empty(),
                                  !unsupported.empty(),
                                  same,
                                  forget};
  if (std::count(made.begin(), made.end(), true) != 1) {
    throw Error(
        "give one of --right, --allow, --known, --invalid, --expect, --any-order, --unsupported, "
        "--same and --forget; see 'outvote rule --help'");
  }
  if (known && (known->empty() || *known == "URL")) {
    throw Error(fmt::format("--known needs a link to where it is tracked{}",
                            known->empty() ? "" : ", in the place of URL"));
  }
  if (reason == "WHY" || (reason.empty() && !known && !same && !forget)) {
    throw Error(fmt::format("give a --reason{}: those whom the ruling affects will read it",
                            reason.empty() ? "" : " in the place of WHY"));
  }
  if (!about.empty() && (right || same || !unordered.empty() || !unsupported.empty())) {
    throw Error("--for goes with --known, --allow, --expect, --invalid or --forget");
  }
}

std::vector<std::string> Decision::only() const {
  std::set<std::string> names(about.begin(), about.end());
  names.insert(unsupported.begin(), unsupported.end());
  return {names.begin(), names.end()};
}

FiledRuling Decision::draft(const PanelConfig& panel) const {
  FiledRuling ruling;
  ruling.reason = reason;
  ruling.citation = citation;
  ruling.link = known.value_or("");
  ruling.answers = expected;
  ruling.unordered = unordered;
  ruling.only = only();
  for (const std::string& name : ruling.only) check_name(name, panel);
  const bool one_answer = allow.empty() && unordered.empty() && expected.size() < 2;
  ruling.kind = one_answer ? Ruling::Kind::expect : Ruling::Kind::allow;
  if (known) ruling.kind = Ruling::Kind::known;
  if (same) ruling.kind = Ruling::Kind::same;
  if (invalid) ruling.kind = Ruling::Kind::invalid;
  if (!unsupported.empty()) ruling.kind = Ruling::Kind::unsupported;
  if (!unordered.empty() && panel.compare.as != CompareAs::json) {
    throw Error(R"(--any-order needs a panel that compares as = "json")");
  }
  return ruling;
}

FiledRuling Decision::ruling_on(const InputClass& inputs, const PanelConfig& panel) const {
  FiledRuling ruling = draft(panel);
  ruling.scope = Ruling::Scope::inputs;
  ruling.inputs = inputs;
  ruling.right = speakers();
  for (const std::string& name : ruling.right) check_name(name, panel);
  if (!inputs.field.empty() && panel.compare.as != CompareAs::json)
    throw Error(R"(--field needs a panel that compares as = "json")");
  if (!inputs.field.empty()) check_field_ruling(ruling);
  ruling.finding = id_of_class(ruling);
  return ruling;
}

FiledRuling Decision::ruling_on(Case subject, const StoredFinding* seen,
                                const PanelConfig& panel) const {
  FiledRuling ruling = draft(panel);
  ruling.finding = seen == nullptr ? id_of_input(subject) : seen->finding.id;
  ruling.subject = std::move(subject);
  if (seen == nullptr) return ruling;

  const Finding& finding = seen->finding;
  for (const std::string& name : speakers()) {
    Answer answer = answer_of(name, *seen, panel);
    if (std::ranges::count(ruling.answers, answer) == 0)
      ruling.answers.push_back(std::move(answer));
  }
  if (finding.flaky()) ruling.tries = tries_for(finding.confirmation);
  const MemberList wrong = united(finding.vote.verdict.outliers, finding.vector_failures);
  // Others that are wrong on the same input have findings, and rulings, of their own.
  if (ruling.only.empty() && (same || (known && wrong != accused(finding)))) {
    ruling.only = seen->names(accused(finding));
  }
  if (known && ruling.only.empty()) ruling.blamed = seen->names(wrong);
  return ruling;
}

}  // namespace outvote
