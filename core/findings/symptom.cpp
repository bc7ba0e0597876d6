#include "core/findings/symptom.h"

#include <algorithm>

#include "core/model/byte_class.h"
#include "core/model/crash.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

bool opens_quote(std::string_view text, std::size_t at) {
  return (text[at] == '"' || text[at] == '\'') &&
         (at == 0 || !is_alphanumeric(text[at - 1]) || text[at - 1] == 'b');
}

/// A number counts only as the line of a file, where it follows a colon.
std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + 1;
    if (opens_quote(text, at)) {
      const std::size_t closing = text.find(text[at], end);
      if (closing != std::string_view::npos) end = closing + 1;
    } else if (is_alphanumeric(text[at])) {
      while (end < text.size() && is_alphanumeric(text[end])) ++end;
      const bool is_line = at > 0 && text[at - 1] == ':';
      if (is_line || class_of(text[at]) != ByteClass::digit) {
        words.emplace_back(is_line ? text.substr(at - 1, end - at + 1) : text.substr(at, end - at));
      }
    }
    at = end;
  }
  return words;
}

std::vector<std::string> all_words(AnswerView answer) {
  if (answer.status != Status::crash) return {};
  std::vector<std::string> words = words_of(crash_message(answer));
  words.emplace_back(answer.value);
  return words;
}

std::vector<std::string> without_echoes(std::vector<std::string> words, BytesView input) {
  std::erase_if(words,
                [&](const std::string& word) { return input.find(word) != BytesView::npos; });
  return words;
}

}  // namespace

bool separates(const Signature& signature, Pair pair) {
  const auto [member, witness] = pair;
  return !abstains(signature, member) && !abstains(signature, witness) &&
         (answered(signature.status(member)) || answered(signature.status(witness))) &&
         !together(signature, member, witness);
}

bool parts_alike(const Signature& core, const Signature& met, Pair pair) {
  const auto fails_alike = [&](std::size_t member) {
    return core.status(member) == met.status(member) ||
           (answered(core.status(member)) && answered(met.status(member)));
  };
  return separates(core, pair) && fails_alike(pair.member) && fails_alike(pair.witness);
}

bool names_a_line(const std::vector<std::string>& site) {
  return std::ranges::any_of(site, [](const std::string& word) {
    return word.size() > 1 && word[0] == ':' && class_of(word[1]) == ByteClass::digit;
  });
}

bool same_site(const std::vector<std::string>& a, BytesView input_a,
               const std::vector<std::string>& b, BytesView input_b) {
  return without_echoes(a, input_b) == without_echoes(b, input_a);
}

std::vector<std::string> crash_site(AnswerView answer, BytesView input) {
  return without_echoes(all_words(answer), input);
}

Symptom::Side::Side(AnswerView answer, BytesView text)
    : status(answer.status),
      stage(failed(answer.status) ? answer.stage : Stage::run),
      site(crash_site(answer, text)),
      input(status == Status::crash ? text : BytesView()) {}

Symptom::Symptom(const Judge& judge, BytesView input, AnswerView own, AnswerView other)
    : own_(own, input), other_(other, input), fields_(fields_between(judge, input, other, own)) {}

Symptom::Symptom(const Judge& judge, const Example& example, Pair pair)
    : Symptom(judge, example.subject.input, example.answers[pair.member].view(),
              example.answers[pair.witness].view()) {}

bool Symptom::alike(const Side& a, const Side& b) {
  return a.status == b.status && a.stage == b.stage && same_site(a.site, a.input, b.site, b.input);
}

bool Symptom::fails_like(const Symptom& other) const {
  const auto same = [](const Side& a, const Side& b) {
    return (answered(a.status) && answered(b.status)) || alike(a, b);
  };
  return same(own_, other.own_) && same(other_, other.other_);
}

bool Symptom::persists_in(const Symptom& later) const {
  return alike(own_, later.own_) && alike(other_, later.other_) &&
         (fields_.empty() ||
          (!later.fields_.empty() && std::ranges::includes(fields_, later.fields_)));
}

}  // namespace outvote
