#include "core/timing/lap_review.h"
#include "core/secrets/secrets.h"

#include <fmt/core.h>

#include <algorithm>

namespace outvote {
namespace {

using Outcome = Timing::Outcome;

int gravity(Outcome outcome) {
  switch (outcome) {
    case Outcome::timed:
      return 0;
    case Outcome::unconfirmed:
      return 1;
    case Outcome::skipped:
      return 2;
    case Outcome::disqualified:
      break;
  }
  return 3;
}

/// Whether those that are not blamed are known to be right.
bool is_settled(const Verdict& verdict) {
  if (verdict.kind == VerdictKind::agree || verdict.ruled()) return true;
  return verdict.kind == VerdictKind::outlier;
}

}  // namespace

LapReview::LapReview(const Judge& judge, const Decide& decide, const Case& subject,
                     std::size_t members)
    : judge_(judge),
      decide_(decide),
      example_{.subject = subject, .answers = std::vector<Answer>(members)},
      standings_(members) {}

void LapReview::review(std::span<const Lap> laps) {
  if (++repeat_ == 1) first_laps_.assign(laps.begin(), laps.end());
  std::vector<AnswerView> views(laps.size());
  // After a wrong answer its state is its own, so it has no say in the later steps.
  std::vector<bool> astray(laps.size());
  for (std::size_t step = 0; step < example_.subject.step_count(); ++step) {
    example_.step = step;
    for (std::size_t member = 0; member < laps.size(); ++member) {
      const bool is_out = astray[member] || laps[member].answers.empty();
      example_.answers[member] = is_out ? Answer{} : laps[member].answers[step];
      views[member] = example_.answers[member].view();
    }
    judge_.sign(views, example_.signature);
    const Verdict verdict = decide_(example_);
    open_ = open_ || verdict.open();
    for (std::size_t member = 0; member < laps.size(); ++member) {
      if (astray[member] || laps[member].answers.empty()) continue;
      review_member(member, verdict);
      astray[member] = verdict.blames(member);
    }
  }
}

void LapReview::review_member(std::size_t member, const Verdict& verdict) {
  const Answer& answer = example_.answers[member];
  const Verb verb = example_.subject.step(example_.step).verb;
  const bool is_required = verb == Verb::run || verb == Verb::call;
  if (failed(answer.status)) {
    mark(member, Outcome::disqualified, answer.value);
  } else if (!answered(answer.status)) {
    if (is_required || answer.status == Status::absent) {
      mark(member, Outcome::skipped, answer.value.empty() ? "it abstained" : answer.value);
    }
  } else if (verdict.blames(member)) {
    mark(member, Outcome::disqualified,
         verdict.ruled() ? "a ruling says that its answer is wrong" : "its answer was outvoted");
  } else if (is_settled(verdict)) {
    return;
  } else if (!judge_.same(answer.view(), first_laps_[member].answers[example_.step].view())) {
    mark(member, Outcome::disqualified, "it changed its answer");
  } else if (verdict.open()) {
    mark(member, Outcome::unconfirmed, "the answers differ, and no clear majority settles them");
  } else if (is_required) {
    mark(member, Outcome::unconfirmed, "no other implementation answered");
  }
}

void LapReview::mark(std::size_t member, Outcome outcome, std::string_view reason) {
  Timing& standing = standings_[member];
  if (gravity(outcome) <= gravity(standing.outcome)) return;
  standing.outcome = outcome;
  standing.reason = hide_secrets(reason, example_.subject.input);
  if (example_.subject.is_sequence())
    standing.reason += fmt::format(", at step {}", example_.step + 1);
  if (repeat_ > 1) standing.reason += fmt::format(", on pass {}", repeat_);
}

}  // namespace outvote
