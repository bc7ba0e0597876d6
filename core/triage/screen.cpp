#include "core/triage/screen.h"

#include "core/model/dissent.h"
#include "core/triage/structure.h"

namespace outvote {
namespace {

bool crashes_alike(const KnownCore& core, std::size_t member, BytesView input,
                   const Crashes& crashes) {
  const auto crash = crashes.find(member);
  return crash == crashes.end() ||
         same_site(crash->second, input,
                   crash_site(core.example.answers[member].view(), core.example.subject.input),
                   core.example.subject.input);
}

}  // namespace

Match TriggerScreen::match(const Case& subject, const Signature& signature,
                           const Crashes& crashes) const {
  std::unique_ptr<Structure> structure;
  std::vector<std::optional<Match>> matches(cores_->size());
  const auto match_of = [&](std::size_t index) {
    if (!structure) structure = make_structure(subject, generators_, settings_);
    if (!matches[index]) matches[index] = structure->match((*cores_)[index]->pattern);
    return *matches[index];
  };
  const std::size_t witness = camps_of(signature).front().front();
  Match worst = Match::firm;
  for (const std::size_t member : dissenters(signature)) {
    Match best = Match::none;
    for (std::size_t index = 0; index < cores_->size() && best < worst; ++index) {
      const KnownCore& core = *(*cores_)[index];
      if (contains(core.inconsistent, member)) {
        best = std::max({best, Match::loose, match_of(index)});
      } else if (core.inconsistent.empty() &&
                 parts_alike(core.signature, signature, {member, witness}) &&
                 crashes_alike(core, member, subject.input, crashes)) {
        best = std::max(best, match_of(index));
      }
    }
    worst = std::min(worst, best);
    if (worst == Match::none) break;
  }
  return worst;
}

Crashes crashes_in(std::span<const AnswerView> answers, BytesView input) {
  Crashes crashes;
  for (std::size_t member = 0; member < answers.size(); ++member) {
    if (answers[member].status != Status::crash) continue;
    crashes[member] = crash_site(answers[member], input);
  }
  return crashes;
}

}  // namespace outvote
