#include "core/execution/panel_runner.h"

#include <algorithm>

#include "core/execution/load_gauge.h"
#include "core/model/crash.h"
#include "core/model/dissent.h"
#include "core/model/marked_value.h"

namespace outvote {
namespace {

/// How often a case is run again at most, while a member keeps being killed from outside.
constexpr int most_retries_after_kills = 2;
/// Likewise while the machine is too busy for a timeout to mean anything.
constexpr int most_retries = 4;

/// The crash or timeout among the answers in [first, end), if there is one.
std::optional<AnswerView> failure_in(const AnswerList& list, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    if (failed(list.status(i))) return list[i];
  }
  return std::nullopt;
}

/// Replaces the answers from `first` on by those of `patch`.
void overwrite(AnswerList& list, std::size_t first, const AnswerList& patch) {
  std::vector<Answer> tail;
  for (std::size_t i = first + patch.size(); i < list.size(); ++i) {
    tail.push_back(Answer::copy_of(list[i]));
  }
  list.truncate(first);
  for (std::size_t i = 0; i < patch.size(); ++i) list.add(patch[i]);
  for (const Answer& answer : tail) list.add(answer.view());
}

/// Returns whether the answers diverge.
bool sign_step(const Judge& judge, const Case& subject, std::span<const AnswerView> answers,
               Signature& out) {
  judge.sign(answers, out);
  if (!out.divergent()) return false;
  mark_fields(judge, subject.input, answers, out);
  return true;
}

}  // namespace

PanelRunner::PanelRunner(const Roster& roster, const Judge& judge, MemberList unasked)
    : judge_(judge),
      unasked_(std::move(unasked)),
      everyone_(all_members(roster.size())),
      instances_(roster),
      views_(roster.size()),
      unmarked_(roster.size()) {
  std::erase_if(everyone_, [this](std::size_t member) { return contains(unasked_, member); });
}

std::size_t PanelRunner::ask(std::span<const Case> cases, const BatchOptions& options,
                             const MemberList& who) {
  cases_ = cases;
  asked_everyone_ = who.size() >= everyone_.size();
  std::optional<LoadGauge> gauge;
  if (options.singly && options.patience >= retry_patience) gauge.emplace();
  const std::size_t covered = instances_.ask(cases, options, who, lists_);
  const bool starved = gauge && options.patience * gauge->share() < 1;
  gauge.reset();
  first_answer_.resize(covered + 1);
  for (std::size_t i = 0; i < covered; ++i) {
    first_answer_[i + 1] = first_answer_[i] + cases[i].step_count();
  }
  const bool any_failure = std::any_of(who.begin(), who.end(), [&](std::size_t member) {
    return failure_in(lists_[member], 0, first_answer_[covered]).has_value();
  });
  for (std::size_t index = 0; any_failure && index < covered; ++index) {
    const MemberList doubted = doubted_members(index, who, !options.singly || starved);
    if (!doubted.empty() && !retry(index, options, doubted)) return index;
  }
  return covered;
}

std::optional<AnswerView> PanelRunner::failure_of(std::size_t member, std::size_t index) const {
  return failure_in(lists_[member], first_answer_[index], first_answer_[index + 1]);
}

MemberList PanelRunner::doubted_members(std::size_t index, const MemberList& who,
                                        bool doubt_timeouts) const {
  MemberList doubted;
  std::size_t late = 0;
  for (const std::size_t member : who) {
    const std::optional<AnswerView> failure = failure_of(member, index);
    if (!failure) continue;
    const bool is_late = doubt_timeouts && failure->status == Status::timeout;
    late += is_late ? 1 : 0;
    if (is_late || killed_from_outside(*failure)) doubted.push_back(member);
  }
  // Where the whole panel runs out of time, the case may well never end, unless it is the load.
  const bool all_late_at_once = late == everyone_.size() && !cases_[index].is_sequence();
  return all_late_at_once && retry_patience * LoadGauge::sample() >= 1 ? MemberList{} : doubted;
}

bool PanelRunner::retry(std::size_t index, BatchOptions options, MemberList doubted) {
  options.patience *= retry_patience;
  options.singly = true;
  options.coverage = false;
  std::vector<AnswerList> retried;
  for (int number = 1; !doubted.empty(); ++number) {
    instances_.refresh(doubted);
    const LoadGauge gauge;
    if (instances_.ask(cases_.subspan(index, 1), options, doubted, retried) == 0) {
      for (const std::size_t member : doubted) {
        lists_[member].deaths.push_back(death_on(member, index, Sequel::cut_short));
      }
      return false;
    }
    const Retry attempt{number, options.patience, gauge.share()};
    std::erase_if(doubted, [&](std::size_t member) {
      return settle(member, index, retried[member], attempt);
    });
    options.patience = std::max(options.patience, retry_patience / attempt.core_share);
  }
  return true;
}

UnexplainedDeath PanelRunner::death_on(std::size_t member, std::size_t index, Sequel sequel) const {
  const AnswerView failure = failure_of(member, index).value_or(AnswerView{});
  return {index, index + 1, Answer::copy_of(failure), sequel};
}

bool PanelRunner::settle(std::size_t member, std::size_t index, const AnswerList& answers,
                         Retry attempt) {
  const bool gone = answers.status(0) == Status::absent;
  UnexplainedDeath before = death_on(member, index, gone ? Sequel::gone : Sequel::answered);
  before.core_share = attempt.core_share;
  overwrite(lists_[member], first_answer_[index], answers);

  const std::optional<AnswerView> now = failure_of(member, index);
  if (now && now->status == Status::crash) {
    return !killed_from_outside(*now) || attempt.number >= most_retries_after_kills;
  }
  if (now) {
    const bool had_its_time = attempt.patience * attempt.core_share >= 1;
    if (had_its_time && before.failure.status == Status::timeout) return true;
    if (attempt.number < most_retries) return false;
    excuse(member, index);
  }
  lists_[member].deaths.push_back(std::move(before));
  return true;
}

void PanelRunner::excuse(std::size_t member, std::size_t index) {
  AnswerList absences;
  for (std::size_t step = 0; step < cases_[index].step_count(); ++step) {
    absences.add(Status::absent, "the machine was too busy to tell whether it hangs");
  }
  overwrite(lists_[member], first_answer_[index], absences);
}

std::optional<BytesView> PanelRunner::absence(std::size_t member, std::size_t cases) const {
  const AnswerList& list = lists_[member];
  for (std::size_t index = 0; index < cases; ++index) {
    // The steps that follow a failure are absent too, which is no news.
    const std::size_t last = first_answer_[index + 1] - 1;
    if (list.status(last) == Status::absent && !failure_of(member, index)) return list[last].value;
  }
  return std::nullopt;
}

bool PanelRunner::fell_behind(std::size_t member, std::size_t index, std::size_t step) const {
  for (std::size_t earlier = 0; earlier < step; ++earlier) {
    const Verb verb = cases_[index].step(earlier).verb;
    if ((verb == Verb::run || verb == Verb::call) &&
        lists_[member].status(first_answer_[index] + earlier) == Status::skip) {
      return true;
    }
  }
  return false;
}

std::span<const AnswerView> PanelRunner::answers(std::size_t index, std::size_t step) {
  const std::size_t at = first_answer_[index] + step;
  for (std::size_t member = 0; member < views_.size(); ++member) {
    if (lists_[member].empty()) {
      views_[member] = {Status::absent, "not asked"};
    } else if (step > 0 && lists_[member].status(at) != Status::skip &&
               fell_behind(member, index, step)) {
      views_[member] = {Status::skip, "it skipped an earlier step"};
    } else {
      views_[member] = lists_[member][at];
    }
  }
  if (!asked_everyone_ || !judge_.overrules_marks(views_)) return views_;
  for (std::size_t member = 0; member < views_.size(); ++member) {
    views_[member].value = unmarked_[member] = without_unordered_mark(views_[member].value);
  }
  return views_;
}

std::size_t PanelRunner::sign(std::size_t index, Signature& out) {
  const std::size_t step = sign_deciding_step(index, out);
  for (const std::size_t member : unasked_) out.mark_unasked(member);
  return step;
}

std::size_t PanelRunner::sign_deciding_step(std::size_t index, Signature& out) {
  std::size_t deciding = 0;
  if (cases_[index].is_sequence()) {
    std::ptrdiff_t most = 0;
    for (std::size_t step = 0; step < cases_[index].step_count(); ++step) {
      const std::span<const AnswerView> views = answers(index, step);
      if (sign_step(judge_, cases_[index], views, out)) return step;
      const std::ptrdiff_t count = std::count_if(
          views.begin(), views.end(), [](AnswerView view) { return answered(view.status); });
      if (count == 0 && (has_status(out, Status::crash) || has_status(out, Status::timeout)))
        return step;
      if (count > 0 && count >= most) deciding = step;
      most = std::max(most, count);
    }
  }
  sign_step(judge_, cases_[index], answers(index, deciding), out);
  return deciding;
}

Example PanelRunner::example(std::size_t index) {
  Example example{.subject = cases_[index]};
  example.step = sign(index, example.signature);
  for (const AnswerView view : answers(index, example.step)) {
    example.answers.push_back(Answer::copy_of(view));
  }
  return example;
}

std::vector<Example> PanelRunner::examples(std::span<const Case> cases, const BatchOptions& options,
                                           const MemberList& who) {
  std::vector<Example> examples;
  while (examples.size() < cases.size() && !options.stopped()) {
    const std::size_t covered = ask(cases.subspan(examples.size()), options, who);
    for (std::size_t index = 0; index < covered; ++index) examples.push_back(example(index));
  }
  return examples;
}

}  // namespace outvote
