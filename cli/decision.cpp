#include "cli/decision.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/nearest.h"
#include "core/secrets/answers.h"
#include "oracle/replay/replayer.h"

namespace outvote {
namespace {

Answer answer_of(const std::string& name, const StoredFinding& seen, const Panel& panel) {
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
  flags.add_switch("--forget", "Remove the ruling", forget_);
  flags.add("--reason", "TEXT", "Why; reports show it", store_in(reason_));
  flags.add("--cite", "TEXT", "Where the spec says so", store_in(citation_));
}

void Decision::check() const {
  const std::vector<bool> made = {right_.has_value(), !allow_.empty() || !expected_.empty(),
                                  known_.has_value(), invalid_, forget_};
  if (std::count(made.begin(), made.end(), true) != 1) {
    throw Error(
        "give one of --right, --allow, --known, --invalid, --expect and --forget; "
        "see 'outvote rule --help'");
  }
  if (known_ && known_->empty()) throw Error("--known needs a link to where it is tracked");
  if (reason_.empty() && !known_ && !forget_) {
    throw Error("give a --reason: those whom the ruling affects will read it");
  }
}

FiledRuling Decision::ruling_on(Case subject, const StoredFinding* seen, const Panel& panel) const {
  FiledRuling ruling;
  ruling.finding = seen == nullptr ? id_of_input(subject) : seen->finding.id;
  ruling.subject = std::move(subject);
  ruling.reason = reason_;
  ruling.citation = citation_;
  ruling.link = known_.value_or("");
  ruling.answers = expected_;
  ruling.kind = allow_.empty() && expected_.size() < 2 ? Ruling::Kind::expect : Ruling::Kind::allow;
  if (known_) ruling.kind = Ruling::Kind::known;
  if (invalid_) ruling.kind = Ruling::Kind::invalid;
  if (seen == nullptr) return ruling;

  for (const std::string& name : right_ ? std::vector{*right_} : allow_) {
    Answer answer = answer_of(name, *seen, panel);
    if (std::ranges::count(ruling.answers, answer) == 0)
      ruling.answers.push_back(std::move(answer));
  }
  if (seen->finding.flaky()) ruling.tries = tries_for(seen->finding.confirmation);
  if (!known_) return ruling;
  ruling.blamed = seen->names(seen->finding.vote.verdict.outliers);
  // Tracking a fault that a ruling brought to light must not hand the blame back to the vote.
  if (const std::optional<Ruling>& earlier = seen->finding.ruling) {
    ruling.answers = earlier->answers;
    if (reason_.empty()) ruling.reason = earlier->reason;
    if (citation_.empty()) ruling.citation = earlier->citation;
  }
  return ruling;
}

}  // namespace outvote
