#include "core/execution/answer_memory.h"

#include "core/model/crash.h"

namespace outvote {

std::optional<Answer> AnswerMemory::recall(std::size_t member, const Case& subject) const {
  const std::scoped_lock lock(mutex_);
  const auto known = answers_.find(static_cast<char>(member) + subject.input);
  return known == answers_.end() ? std::nullopt : std::optional(known->second);
}

void AnswerMemory::keep(std::size_t member, const Case& subject, const Answer& answer) {
  // Which step of a sequence counts depends on who else is asked.
  if (subject.is_sequence() || may_be_accident(answer.view())) return;
  const std::scoped_lock lock(mutex_);
  bytes_ += sizeof answer + subject.input.size() + answer.value.size() + answer.log.size();
  if (bytes_ > room_) {
    answers_.clear();
    bytes_ = 0;
  }
  answers_[static_cast<char>(member) + subject.input] = answer;
}

void AnswerMemory::clear() {
  const std::scoped_lock lock(mutex_);
  answers_.clear();
  bytes_ = 0;
}

}  // namespace outvote
