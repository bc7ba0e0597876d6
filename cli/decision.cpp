#include "cli/decision.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/execution/roster.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/nearest.h"
#include "core/secrets/answers.h"
#include "oracle/panel/sections.h"
#include "voting/judge.h"
#include "voting/register/fix_evidence.h"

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

void Decision::declare(Flags& flags) {
  flags.add("--right", "NAME", "This implementation's answer is the right one", store_in(right_));
  flags.add("--allow", "A,B", "The answer of any of these is allowed", append_items_to(allow_),
            Flags::Count::any);
  flags.add("--known", "URL", "It is tracked there, and no longer fails a run", store_in(known_));
  flags.add_switch("--invalid", "The input is outside the spec, so nobody is blamed", invalid_);
  flags.add(
      "--expect", "ANSWER", "The right value; give several answers to allow each",
      [this](const std::string& value) { expected_.push_back({Status::ok, value}); },
      Flags::Count::any);
  flags.add(
      "--expect-file", "FILE", "The right value is this file's content",
      [this](const std::string& file) { expected_.push_back({Status::ok, read_file(file)}); },
      Flags::Count::any);
  flags.add("--expect-refusal", "", "The input must be refused",
            [this](const std::string&) { expected_.push_back({Status::error}); });
  flags.add(
      "--any-order", "PATH", "The array at this JSON Pointer may be in any order; '' is the whole",
      [this](const std::string& path) {
        check_path(path);
        unordered_.push_back(path);
      },
      Flags::Count::any);
  flags.add("--unsupported", "A,B", "These do not claim the feature, and abstain",
            append_items_to(unsupported_), Flags::Count::any);
  flags.add_switch("--forget", "Remove the ruling", forget_);
  flags.add("--for", "A,B", "It is only about these implementations", append_items_to(for_),
            Flags::Count::any);
  flags.add("--reason", "TEXT", "Why; reports show it", store_in(reason_));
  flags.add("--cite", "TEXT", "Where the spec says so", store_in(citation_));
}

void Decision::check() const {
  const std::vector<bool> made = {right_.has_value(),
                                  !allow_.empty() || !expected_.empty(),
                                  known_.has_value(),
                                  invalid_,
                                  !unordered_.empty(),
                                  !unsupported_.empty(),
                                  forget_};
  if (std::count(made.begin(), made.end(), true) != 1) {
    throw Error(
        "give one of --right, --allow, --known, --invalid, --expect, --any-order, --unsupported "
        "and --forget; see 'outvote rule --help'");
  }
  if (known_ && (known_->empty() || *known_ == "URL")) {
    throw Error(fmt::format("--known needs a link to where it is tracked{}",
                            known_->empty() ? "" : ", in the place of URL"));
  }
  if (reason_ == "WHY" || (reason_.empty() && !known_ && !forget_)) {
    throw Error(fmt::format("give a --reason{}: those whom the ruling affects will read it",
                            reason_.empty() ? "" : " in the place of WHY"));
  }
  if (!for_.empty() && (right_ || !unordered_.empty() || !unsupported_.empty())) {
    throw Error("--for goes with --known, --allow, --expect, --invalid or --forget");
  }
}

std::vector<std::string> Decision::only() const {
  std::set<std::string> names(for_.begin(), for_.end());
  names.insert(unsupported_.begin(), unsupported_.end());
  return {names.begin(), names.end()};
}

FiledRuling Decision::draft(const PanelConfig& panel) const {
  FiledRuling ruling;
  ruling.reason = reason_;
  ruling.citation = citation_;
  ruling.link = known_.value_or("");
  ruling.answers = expected_;
  ruling.unordered = unordered_;
  ruling.only = only();
  for (const std::string& name : ruling.only) check_name(name, panel);
  const bool one_answer = allow_.empty() && unordered_.empty() && expected_.size() < 2;
  ruling.kind = one_answer ? Ruling::Kind::expect : Ruling::Kind::allow;
  if (known_) ruling.kind = Ruling::Kind::known;
  if (invalid_) ruling.kind = Ruling::Kind::invalid;
  if (!unsupported_.empty()) ruling.kind = Ruling::Kind::unsupported;
  if (!unordered_.empty() && panel.compare.as != CompareAs::json) {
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
  if (!known_ || !ruling.only.empty()) return ruling;

  ruling.blamed = seen->names(united(finding.vote.verdict.outliers, finding.vector_failures));
  // Tracking a fault that a ruling brought to light must not hand the blame back to the vote.
  const std::optional<Ruling>& earlier = finding.ruling;
  if (earlier && earlier->source == Ruling::Source::person && same_scope(*earlier, ruling)) {
    ruling.answers = earlier->answers;
    if (reason_.empty()) ruling.reason = earlier->reason;
    if (citation_.empty()) ruling.citation = earlier->citation;
  }
  return ruling;
}

}  // namespace outvote
