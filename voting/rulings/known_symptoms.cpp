#include "voting/rulings/known_symptoms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/findings/symptom.h"

namespace outvote {
namespace {

std::string line_of(const std::string& name, std::string_view deed, std::string_view reason = "") {
  return fmt::format("{}: {}{}{}", name, deed, reason.empty() ? "" : ": ", reason);
}

/// Any edit above it moves a line of source code.
std::string_view without_line_number(std::string_view reason) {
  const std::size_t colon = reason.find_last_not_of("0123456789");
  return colon != std::string_view::npos && reason[colon] == ':' ? reason.substr(0, colon) : reason;
}

/// `right` are the answers that it should have given. There may be none.
SymptomLines own_lines(const std::string& name, BytesView input, const Answer& answer,
                       std::span<const Answer> right, const Judge& judge) {
  const auto reason_against = [&](AnswerView other) {
    const std::array answers = {answer.view(), other};
    return lasting_reason(symptom_of(judge, input, answers, {0, 1}));
  };
  if (answer.status == Status::timeout) return {{line_of(name, "hangs")}};
  if (answer.status != Status::ok) {
    const std::string reason = reason_against({Status::ok});
    const bool crashes = answer.status == Status::crash;
    return {{line_of(name, crashes ? "crashes" : "refuses", without_line_number(reason))}};
  }
  if (!right.empty() && right[0].status == Status::error) return {{line_of(name, "accepts")}};
  SymptomLines lines{{line_of(name, "gives another value")}};
  const std::string fields = right.empty() ? "" : reason_against(right[0].view());
  for (const BytesView field : pieces_of(fields, ' '))
    lines.own.push_back(line_of(name, "differs at " + Bytes(field)));
  return lines;
}

}  // namespace

SymptomLines symptom_lines(const std::string& name, const Finding& core, std::size_t member,
                           const Judge& judge) {
  const Example& example = core.vote.example;
  const BytesView input = example.subject.input;
  const Answer& own = example.answers[member];
  std::vector<Answer> right = core.vector.empty() ? right_answers(core) : core.vector_answers;
  // A vector may give only a part of the value.
  if (!core.vector.empty() && !right.empty() && right[0].status == Status::ok) right.clear();
  SymptomLines lines = own_lines(name, input, own, right, judge);
  for (const Answer& other : example.answers) {
    if (own.status == Status::ok && other.status == Status::error &&
        lines.own[0] == line_of(name, "accepts")) {
      lines.refusals.push_back(line_of(name, "accepts, though", gist_of(other.value, input)));
    }
  }
  return lines;
}

void add_symptom(SymptomLines lines, FiledRuling& ruling) {
  std::vector<std::string>& symptoms = ruling.symptoms;
  std::ranges::move(lines.own, std::back_inserter(symptoms));
  if (ruling.scope == Ruling::Scope::inputs) {
    std::ranges::move(lines.refusals, std::back_inserter(symptoms));
  }
  std::ranges::sort(symptoms);
  symptoms.erase(std::unique(symptoms.begin(), symptoms.end()), symptoms.end());
}

bool has_seen(const FiledRuling& ruling, const SymptomLines& lines) {
  const auto is_listed = [&](const std::string& line) {
    return std::ranges::count(ruling.symptoms, line) > 0;
  };
  const auto gives_a_reason = [&](const std::string& line) {
    return line.starts_with(lines.own[0] + ", though");
  };
  if (ruling.symptoms.empty()) return true;
  return std::ranges::all_of(lines.own, is_listed) &&
         (lines.refusals.empty() || std::ranges::none_of(ruling.symptoms, gives_a_reason) ||
          std::ranges::any_of(lines.refusals, is_listed));
}

}  // namespace outvote
