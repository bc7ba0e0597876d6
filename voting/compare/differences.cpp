#include <algorithm>
#include <iterator>
#include <span>

#include "voting/compare/compare.h"
#include "voting/compare/json_fields.h"

namespace outvote {
namespace {

using Differences = std::vector<Difference>;
using Shown = std::optional<BytesView>;

constexpr std::size_t longest_excerpt = 160;
constexpr std::size_t excerpt_lead_in = 40;
constexpr std::size_t longest_byte_run = 32;

std::size_t common_prefix(BytesView a, BytesView b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

/// Moves `at` back so that a cut there breaks no UTF-8 character.
std::size_t character_start(BytesView text, std::size_t at) {
  const auto continues = [&] { return at < text.size() && (text[at] & 0xc0) == 0x80; };
  for (int step = 0; step < 3 && at > 0 && continues(); ++step) --at;
  return at;
}

std::optional<Bytes> excerpt(Shown text, std::size_t from) {
  if (!text) return std::nullopt;
  const std::size_t start = character_start(*text, from);
  const std::size_t end = character_start(*text, std::min(text->size(), start + longest_excerpt));
  Bytes out = start > 0 ? "…" : "";
  out += text->substr(start, end - start);
  if (end < text->size()) out += "…";
  return out;
}

/// Long texts are cut to the part where they first differ.
Difference make_difference(Difference::Kind kind, BytesView where, Shown expected, Shown actual) {
  const std::size_t alike = expected && actual ? common_prefix(*expected, *actual) : 0;
  const std::size_t from = alike + excerpt_lead_in > longest_excerpt ? alike - excerpt_lead_in : 0;
  return {kind, *excerpt(where, 0), excerpt(expected, from), excerpt(actual, from)};
}

std::string describe_status(const Normaliser& normaliser, AnswerView answer) {
  std::string words(to_string(answer.status));
  if (failed(answer.status) && answer.stage == Stage::compile) words += " while compiling";
  if (answer.status == Status::error) {
    const Form form = normaliser.form_of(answer);
    if (!form.http_status.empty()) words.append(", ").append(form.http_status);
    if (!form.text.empty()) words.append(": ").append(form.text);
  }
  return words;
}

Difference byte_difference(BytesView expected, BytesView actual) {
  const std::size_t offset = common_prefix(expected, actual);
  const auto run = [&](BytesView bytes) -> std::optional<Bytes> {
    if (offset == bytes.size()) return std::nullopt;
    return Bytes(bytes.substr(offset, longest_byte_run));
  };
  return {Difference::Kind::byte, std::to_string(offset), run(expected), run(actual)};
}

std::vector<BytesView> split_lines(BytesView text) {
  std::vector<BytesView> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

Shown item_at(const std::vector<BytesView>& items, std::size_t index) {
  return index < items.size() ? Shown(items[index]) : std::nullopt;
}

Differences line_differences(BytesView expected_text, BytesView actual_text) {
  std::vector<BytesView> expected = split_lines(expected_text);
  std::vector<BytesView> actual = split_lines(actual_text);
  const std::size_t first =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first -
      expected.begin();
  // Without the lines that both end with, an added line does not make all later ones differ.
  while (std::min(expected.size(), actual.size()) > first && expected.back() == actual.back()) {
    expected.pop_back();
    actual.pop_back();
  }
  Differences out;
  const std::size_t end = std::max(expected.size(), actual.size());
  for (std::size_t line = first; line < end && out.size() < most_differences; ++line) {
    if (item_at(expected, line) == item_at(actual, line)) continue;
    out.push_back(make_difference(Difference::Kind::line, std::to_string(line + 1),
                                  item_at(expected, line), item_at(actual, line)));
  }
  return out;
}

/// The elements of one sorted array that the other lacks.
std::vector<BytesView> elements_beyond(json::Value array, json::Value other) {
  std::vector<BytesView> beyond;
  auto next = other.begin();
  for (const json::Value element : array) {
    while (next != other.end() && (*next).text() < element.text()) ++next;
    if (next != other.end() && (*next).text() == element.text()) {
      ++next;
    } else if (beyond.size() < most_differences) {
      beyond.push_back(element.text());
    }
  }
  return beyond;
}

void add_field(const json::Field& field, Differences& out) {
  const auto add = [&](Shown expected, Shown actual) {
    if (out.size() == most_differences) return;
    out.push_back(make_difference(Difference::Kind::field, field.pointer, expected, actual));
  };
  const std::optional<json::Value>& expected = field.values[0];
  const std::optional<json::Value>& actual = field.values[1];
  const auto is_array = [](const auto& value) {
    return value && value->kind() == json::Kind::array;
  };
  if (!field.unordered || !is_array(expected) || !is_array(actual)) {
    add(expected ? Shown(expected->text()) : std::nullopt,
        actual ? Shown(actual->text()) : std::nullopt);
    return;
  }
  const std::vector<BytesView> missing = elements_beyond(*expected, *actual);
  const std::vector<BytesView> extra = elements_beyond(*actual, *expected);
  for (std::size_t at = 0; at < std::max(missing.size(), extra.size()); ++at) {
    add(item_at(missing, at), item_at(extra, at));
  }
}

Differences field_differences(const Form& expected_form, const Form& actual_form,
                              const Normaliser& normaliser) {
  const BytesView expected = expected_form.text;
  const BytesView actual = actual_form.text;
  json::Document expected_document;
  json::Document actual_document;
  if (!expected_document.parse(expected, json::Dialect::non_finite) ||
      !actual_document.parse(actual, json::Dialect::non_finite)) {
    return {byte_difference(expected, actual)};
  }
  Differences out;
  const std::vector<json::Value> roots{expected_document.root(), actual_document.root()};
  const bool partial = normaliser.is_partial(expected_form) || normaliser.is_partial(actual_form);
  const auto is_abstention = [&](const std::string& pointer) {
    const std::string element = pointer.substr(0, pointer.find('/', 1));
    return std::ranges::any_of(roots, [&](json::Value root) {
      const std::optional<json::Value> value = root.find(element);
      return value && normaliser.abstains(*value);
    });
  };
  json::visit_differing_fields(roots, normaliser.paths(expected_form),
                               [&](const json::Field& field) {
                                 if (!partial || !is_abstention(field.pointer))
                                   add_field(field, out);
                                 return out.size() < most_differences;
                               });
  return out;
}

}  // namespace

bool same_answer(const Normaliser& normaliser, AnswerView a, AnswerView b) {
  if (a.status != b.status) return false;
  if (failed(a.status)) return a.stage == b.stage;
  if (!normaliser.reads_value(a.status) || a.value == b.value) return true;
  const bool any_order = normaliser.frees_order(a) || normaliser.frees_order(b);
  return normaliser.rewrites_value(a.status) &&
         normaliser.fit(normaliser.form_of(a, any_order), normaliser.form_of(b, any_order));
}

Differences find_differences(const Normaliser& normaliser, AnswerView expected, AnswerView actual) {
  if (same_answer(normaliser, expected, actual)) return {};
  if (expected.status != Status::ok || actual.status != Status::ok) {
    return {make_difference(Difference::Kind::status, "", describe_status(normaliser, expected),
                            describe_status(normaliser, actual))};
  }
  const bool any_order = normaliser.frees_order(expected) || normaliser.frees_order(actual);
  Form expected_form = normaliser.form_of(expected, any_order);
  Form actual_form = normaliser.form_of(actual, any_order);
  if (!expected_form.http_status.empty() && expected_form.http_status != actual_form.http_status) {
    return {{Difference::Kind::status, "", expected_form.http_status, actual_form.http_status}};
  }
  if (expected_form.kind == Form::Kind::text) {
    return line_differences(expected_form.text, actual_form.text);
  }
  if (expected_form.has_fields() && actual_form.has_fields()) {
    if (expected_form.kind != actual_form.kind) {
      Form& single = expected_form.kind == Form::Kind::json ? expected_form : actual_form;
      single.kind = Form::Kind::stream;
      single.text = "[" + single.text + "]";
    }
    normaliser.leave_out_omitted(expected_form, actual_form);
    return field_differences(expected_form, actual_form, normaliser);
  }
  return {byte_difference(expected.value, actual.value)};
}

}  // namespace outvote
