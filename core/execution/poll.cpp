#include "core/execution/poll.h"

#include <algorithm>

#include "core/findings/dissent.h"

namespace outvote {
namespace {

bool has_timeout(const AnswerList& list, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    if (list.status(i) == Status::timeout) return true;
  }
  return false;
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

Poll::Poll(const Roster& roster, const Judge& judge)
    : judge_(judge), everyone_(all_members(roster.size())), crew_(roster), views_(roster.size()) {}

std::size_t Poll::ask(std::span<const Case> cases, const BatchOptions& options,
                      const MemberList& who) {
  cases_ = cases;
  const std::size_t covered = crew_.ask(cases, options, who, lists_);
  first_answer_.resize(covered + 1);
  for (std::size_t i = 0; i < covered; ++i) {
    first_answer_[i + 1] = first_answer_[i] + cases[i].step_count();
  }

  const bool any_timeout = std::any_of(who.begin(), who.end(), [&](std::size_t member) {
    return has_timeout(lists_[member], 0, first_answer_[covered]);
  });
  if (options.singly || !any_timeout) return covered;
  for (std::size_t index = 0; index < covered; ++index) {
    const MemberList late = late_members(index, who);
    if (!late.empty() && !retry(index, options, late)) return index;
  }
  return covered;
}

MemberList Poll::late_members(std::size_t index, const MemberList& who) const {
  MemberList late;
  for (const std::size_t member : who) {
    if (has_timeout(lists_[member], first_answer_[index], first_answer_[index + 1])) {
      late.push_back(member);
    }
  }
  // Where the whole panel runs out of time, the case is at fault: it may well never end.
  const bool all_late_at_once = late.size() == everyone_.size() && !cases_[index].is_sequence();
  return all_late_at_once ? MemberList{} : late;
}

bool Poll::retry(std::size_t index, const BatchOptions& options, const MemberList& late) {
  BatchOptions patient = options;
  patient.patience *= retry_patience;
  patient.singly = true;
  patient.coverage = false;
  crew_.refresh(late);
  std::vector<AnswerList> retried;
  if (crew_.ask(cases_.subspan(index, 1), patient, late, retried) == 0) return false;
  for (const std::size_t member : late) {
    overwrite(lists_[member], first_answer_[index], retried[member]);
    if (!has_timeout(retried[member], 0, retried[member].size())) {
      lists_[member].deaths.push_back({index, index + 1, {Status::timeout, "no answer in time"}});
    }
  }
  return true;
}

bool Poll::fell_behind(std::size_t member, std::size_t index, std::size_t step) const {
  for (std::size_t earlier = 0; earlier < step; ++earlier) {
    const Verb verb = cases_[index].step(earlier).verb;
    if ((verb == Verb::run || verb == Verb::call) &&
        lists_[member].status(first_answer_[index] + earlier) == Status::skip) {
      return true;
    }
  }
  return false;
}

std::span<const AnswerView> Poll::answers(std::size_t index, std::size_t step) {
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
  return views_;
}

std::size_t Poll::sign(std::size_t index, Signature& out) {
  std::size_t deciding = 0;
  if (cases_[index].is_sequence()) {
    std::ptrdiff_t most = 0;
    for (std::size_t step = 0; step < cases_[index].step_count(); ++step) {
      const std::span<const AnswerView> views = answers(index, step);
      if (sign_step(judge_, cases_[index], views, out)) return step;
      const std::ptrdiff_t count = std::count_if(
          views.begin(), views.end(), [](AnswerView view) { return answered(view.status); });
      if (count > 0 && count >= most) deciding = step;
      most = std::max(most, count);
    }
  }
  sign_step(judge_, cases_[index], answers(index, deciding), out);
  return deciding;
}

Example Poll::example(std::size_t index) {
  Example example{.subject = cases_[index]};
  example.step = sign(index, example.signature);
  for (const AnswerView view : answers(index, example.step)) {
    example.answers.push_back(Answer::copy_of(view));
  }
  return example;
}

std::vector<Example> Poll::examples(std::span<const Case> cases, const BatchOptions& options,
                                    const MemberList& who) {
  std::vector<Example> examples;
  while (examples.size() < cases.size() && !options.stopped()) {
    const std::size_t covered = ask(cases.subspan(examples.size()), options, who);
    for (std::size_t index = 0; index < covered; ++index) examples.push_back(example(index));
  }
  return examples;
}

}  // namespace outvote
