#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "core/model/answer.h"
#include "core/model/case.h"

namespace outvote {

/// What members have lately answered, so that none is asked the same again except to confirm it.
/// Safe to use from several threads.
class AnswerMemory {
 public:
  /// It forgets all once it holds more than `room` bytes.
  explicit AnswerMemory(std::size_t room) : room_(room) {}

  std::optional<Answer> recall(std::size_t member, const Case& subject) const;
  void keep(std::size_t member, const Case& subject, const Answer& answer);
  void clear();

 private:
  const std::size_t room_;
  mutable std::mutex mutex_;
  std::unordered_map<Bytes, Answer> answers_;  ///< By a byte for the member, and then the input.
  std::size_t bytes_ = 0;
};

}  // namespace outvote
