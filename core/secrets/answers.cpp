#include "core/secrets/answers.h"

#include <algorithm>

#include "core/secrets/secrets.h"

namespace outvote {

void hide_secrets_in(Answer& answer, BytesView input) {
  answer.value = hide_secrets(answer.value, input);
  answer.log = hide_secrets(answer.log, input);
}

void hide_secrets_in(std::vector<Difference>& differences, BytesView input) {
  for (Difference& difference : differences) {
    difference.where = hide_secrets(difference.where, input);
    if (difference.expected) difference.expected = hide_secrets(*difference.expected, input);
    if (difference.actual) difference.actual = hide_secrets(*difference.actual, input);
  }
}

void hide_secrets_in(Example& example) {
  for (Answer& answer : example.answers) hide_secrets_in(answer, example.subject.input);
}

void hide_secrets_in(Vote& vote) {
  hide_secrets_in(vote.example);
  for (std::vector<Difference>& differences : vote.differences) {
    hide_secrets_in(differences, vote.example.subject.input);
  }
}

std::vector<Answer> revealed(std::vector<Answer> answers) {
  for (Answer& answer : answers) answer.value = reveal_secrets(answer.value);
  return answers;
}

bool holds_unknown_mask(const std::vector<Answer>& answers) {
  return std::ranges::any_of(answers, [](const Answer& answer) {
    return answer.status == Status::ok && holds_unknown_mask(answer.value);
  });
}

bool holds_mask(const std::vector<Answer>& answers) {
  return std::ranges::any_of(answers, [](const Answer& answer) {
    return answer.status == Status::ok && holds_mask(answer.value);
  });
}

}  // namespace outvote
