// A sequence in its file form, in which `#expect` lines follow the steps that they are about. To
// everything else these are comments, so the same file can be voted on or used as a seed.

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/vectors/layouts.h"

namespace outvote {
namespace {

constexpr std::string_view expect_mark = "#expect";
constexpr std::string_view hex_mark = "hex:";

Bytes read_value(std::string_view text) {
  if (!text.starts_with(hex_mark)) return Bytes(text);
  std::optional<Bytes> bytes = from_hex(text.substr(hex_mark.size()));
  if (!bytes) throw Error("'hex:' must be followed by pairs of hex digits");
  return std::move(*bytes);
}

std::string write_value(BytesView value) {
  const bool plain =
      !value.empty() && !value.starts_with(hex_mark) && trim(value) == value &&
      std::all_of(value.begin(), value.end(), [](char c) { return c >= ' ' && c <= '~'; });
  return plain ? std::string(value) : std::string(hex_mark) + to_hex(value);
}

/// `line` is what follows the mark.
void add_expectation(std::string_view line, Expectation& out) {
  using Kind = Expectation::Kind;
  const std::string_view word = take_until(line, ' ');
  const bool loose = line.empty() && (word == "ok" || word == "either");
  if (!loose && word != "ok" && word != "error") {
    throw Error("#expect takes 'ok', 'ok VALUE', 'error' or 'either'");
  }
  if (out.kind != Kind::unchecked && (loose || out.kind != Kind::answers)) {
    throw Error("a bare '#expect ok' or '#expect either' must be its step's only one");
  }
  if (loose) {
    out.kind = word == "ok" ? Kind::any_value : Kind::either;
    return;
  }
  out.kind = Kind::answers;
  out.answers.push_back({word == "ok" ? Status::ok : Status::error, read_value(line)});
}

std::vector<Expectation> read_expectations(std::string_view text, const std::string& file) {
  std::vector<Expectation> steps;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = trim(take_until(text, '\n'));
    if (!line.empty() && !line.starts_with('#')) steps.emplace_back();
    if (take_until(line, ' ') != expect_mark) continue;
    try {
      if (steps.empty()) throw Error("#expect must follow the step that it is about");
      add_expectation(trim(line), steps.back());
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", file, number, error.what()));
    }
  }
  return steps;
}

/// None if it expects nothing.
std::vector<TestVector> read_step_vector(const std::filesystem::path& file) {
  const std::string name = file.string();
  const std::string text = read_text_file(file);
  TestVector vector{name, Case::parse(text, name)};
  if (!vector.subject.is_sequence()) {
    throw Error(fmt::format("{}:1: a file of steps starts with the line '#outvote steps'", name));
  }
  vector.steps = read_expectations(text, name);
  const auto is_checked = [](const Expectation& step) {
    return step.kind != Expectation::Kind::unchecked;
  };
  if (std::none_of(vector.steps.begin(), vector.steps.end(), is_checked)) return {};
  if (vector.steps.size() == 1 && vector.subject.steps[0].verb == Verb::run) {
    vector.subject = Case::of(vector.subject.steps[0].payload);
  }
  return {std::move(vector)};
}

std::string expectation_lines(const Expectation& expectation) {
  if (expectation.kind == Expectation::Kind::either) return "#expect either\n";
  if (expectation.kind == Expectation::Kind::any_value) return "#expect ok\n";
  std::string lines;
  for (const Answer& answer : expectation.answers) {
    const bool bare = answer.status == Status::error && answer.value.empty();
    lines += fmt::format("{} {}{}\n", expect_mark, to_string(answer.status),
                         bare ? "" : " " + write_value(answer.value));
  }
  return lines;
}

}  // namespace

void read_step_vectors(VectorSet& set, const VectorsConfig& /*config*/) {
  std::erase_if(set.passed_over, [&](const std::filesystem::path& file) {
    return ends_in(file.native(), ".steps") &&
           set.vectors->add([file] { return read_step_vector(file); });
  });
}

std::string write_step_vector(const TestVector& vector) {
  std::vector<Step> steps = vector.subject.steps;
  if (steps.empty()) steps.push_back({Verb::run, vector.subject.input});
  std::string text;
  for (std::size_t step = 0; step < vector.steps.size(); ++step) {
    const Bytes lines = Case::sequence({steps[step]}).input;
    text +=
        lines.substr(step == 0 ? 0 : lines.find('\n') + 1) + expectation_lines(vector.steps[step]);
  }
  return text;
}

}  // namespace outvote
