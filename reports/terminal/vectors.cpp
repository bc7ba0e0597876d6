#include "reports/terminal/vectors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "core/model/crash.h"
#include "reports/terminal/screen.h"
#include "reports/text/excerpt.h"

namespace outvote {
namespace {

using Json = nlohmann::ordered_json;
using Outcome = VectorResult::Outcome;
using VectorList = std::vector<const TestedVector*>;

constexpr std::size_t vectors_shown = 12;
constexpr std::size_t longest_message = 1000;
constexpr std::size_t vector_differences_shown = 4;
constexpr std::array outcomes = {Outcome::passed, Outcome::failed, Outcome::skipped,
                                 Outcome::absent};

std::string word_for(Outcome outcome) {
  constexpr std::array words = {"passed", "failed", "skipped", "absent"};
  return words.at(static_cast<std::size_t>(outcome));
}

std::string joined(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : ", ").append(item);
  return text;
}

std::vector<std::string> names_of(const MemberList& list, const TestReport& report) {
  std::vector<std::string> names;
  for (const std::size_t member : list) names.push_back(report.members[member].name);
  return names;
}

/// A message in full, as one line. Only one that would fill the screen is cut.
std::string words_of(BytesView message) {
  return message_excerpt(message, {.width = longest_message}).text;
}

std::string describe_status(const Difference& difference, const Answer& answer, std::size_t width) {
  std::string expected = printable(difference.expected.value_or(""));
  if (expected == "ok") expected = "a value";
  if (expected == "error") expected = "a refusal";
  const std::string message = crash_message(answer.view());
  const std::string text = answer.status == Status::ok
                               ? excerpt(answer.value, {.width = width}).text
                           : message.empty() ? words_of(answer.value)
                                             : words_of(message + " (" + answer.value + ")");
  if (answer.status == Status::ok) return fmt::format("expected {}, got {}", expected, text);
  return fmt::format("expected {}, got {}{}", expected,
                     answer.status == Status::error ? "a refusal" : to_string(answer.status),
                     answer.value.empty() ? "" : ": " + text);
}

std::string describe(const Difference& difference, const Answer& answer, std::size_t width) {
  if (difference.kind == Difference::Kind::status)
    return describe_status(difference, answer, width);
  if (difference.kind == Difference::Kind::entry) width = longest_message;
  const std::size_t focus =
      first_difference(difference.expected.value_or(""), difference.actual.value_or(""));
  const auto shown = [&](const std::optional<Bytes>& value) {
    return value ? excerpt(*value, {.width = width, .focus = focus}).text : "nothing";
  };
  std::string place = printable(difference.where);
  if (difference.kind == Difference::Kind::line) place = "line " + place;
  if (difference.kind == Difference::Kind::byte) place = "from byte " + place;
  return fmt::format("{}{}expected {}, got {}", place, place.empty() ? "" : ": ",
                     shown(difference.expected), shown(difference.actual));
}

/// Those that failed, with the ones that failed alike together.
std::vector<MemberList> failing_groups(const TestedVector& vector) {
  std::vector<MemberList> groups;
  for (std::size_t member = 0; member < vector.results.size(); ++member) {
    const VectorResult& result = vector.results[member];
    if (result.outcome != Outcome::failed || result.known) continue;
    const auto alike = std::find_if(groups.begin(), groups.end(), [&](const MemberList& group) {
      const VectorResult& other = vector.results[group.front()];
      // A difference of status is shown with the answer's own words.
      const bool quoted = result.differences.front().kind == Difference::Kind::status;
      return other.step == result.step && other.differences == result.differences &&
             (!quoted || other.answer.value == result.answer.value);
    });
    (alike == groups.end() ? groups.emplace_back() : *alike).push_back(member);
  }
  return groups;
}

void show_vector(Screen& screen, const TestedVector& vector, const TestReport& report, bool all) {
  std::string fields;
  if (vector.contradiction && !vector.contradiction->fields.empty()) {
    fields = printable("  (on " + joined(vector.contradiction->fields) + ")");
  }
  screen.line({{"  " + printable(vector.name), Tone::strong}, {fields}});
  for (const MemberList& group : failing_groups(vector)) {
    const VectorResult& result = vector.results[group.front()];
    Phrase who(joined(names_of(group, report)));
    if (vector.is_sequence) who.say(fmt::format(", at step {}", result.step + 1));
    if (!result.origin.empty()) who.say(", ").quote(printable(result.origin));
    screen.paragraph(who, Tone::bad, {"    "});
    const std::size_t total = result.differences.size();
    const std::size_t shown = all ? total : std::min(total, vector_differences_shown);
    for (const Difference& difference : std::span(result.differences).first(shown)) {
      screen.line({{"      " + describe(difference, result.answer, screen.room(30) / 2)}});
    }
    if (shown < total) {
      screen.line({{"      and " + counted(total - shown, "more difference"), Tone::faint}});
    }
  }
}

void show_list(Screen& screen, const std::string& title, const VectorList& list,
               const TestReport& report, bool all) {
  if (list.empty()) return;
  const std::size_t shown = all ? list.size() : std::min(list.size(), vectors_shown);
  screen.line({{title, Tone::strong}, {fmt::format(" ({})", grouped(list.size()))}});
  for (const TestedVector* vector : std::span(list).first(shown)) {
    show_vector(screen, *vector, report, all);
  }
  if (shown < list.size()) {
    const std::string rest = counted(list.size() - shown, "more vector");
    screen.line({{"  and " + rest + "; --all shows them", Tone::faint}});
  }
  screen.line();
}

void show_now_passing(Screen& screen, const TestReport& report) {
  bool any = false;
  for (const TestedVector& vector : report.vectors) {
    for (std::size_t member = 0; member < vector.results.size(); ++member) {
      const VectorResult& result = vector.results[member];
      if (!result.known || result.outcome != Outcome::passed) continue;
      if (!std::exchange(any, true))
        screen.line({{"Known to fail, but passing now", Tone::strong}});
      screen.line({{"  " + printable(vector.name), Tone::strong},
                   {"  " + printable(report.members[member].name), Tone::good},
                   {"  (the ruling is " + result.ruling + ")", Tone::faint}});
    }
  }
  if (!any) return;
  screen.line({{"  So that a relapse fails, remove the ruling: outvote rule ID --forget"}});
  screen.line();
}

/// Why each implementation skipped vectors, or was absent for them.
void show_untested(Screen& screen, const TestReport& report, bool all) {
  std::map<std::tuple<std::size_t, Outcome, std::string>, VectorList> groups;
  for (const TestedVector& vector : report.vectors) {
    for (std::size_t member = 0; member < vector.results.size(); ++member) {
      const VectorResult& result = vector.results[member];
      if (result.outcome != Outcome::skipped && result.outcome != Outcome::absent) continue;
      groups[{member, result.outcome, words_of(result.answer.value)}].push_back(&vector);
    }
  }
  if (groups.empty()) return;
  screen.line({{"Not tested", Tone::strong}});
  for (const auto& [key, vectors] :
       groups | std::views::take(all ? groups.size() : vectors_shown)) {
    const auto& [member, outcome, reason] = key;
    const std::string rest =
        vectors.size() == 1 ? "" : fmt::format(" and {} more", grouped(vectors.size() - 1));
    screen.line(
        {{"  " + printable(report.members[member].name), Tone::strong},
         {fmt::format(" {} {}{}: {}", outcome == Outcome::skipped ? "skipped" : "was absent for",
                      printable(vectors[0]->name), rest, reason)}});
  }
  if (!all && groups.size() > vectors_shown)
    screen.line(
        {{"  and " + counted(groups.size() - vectors_shown, "more reason") + "; --all shows them",
          Tone::faint}});
  screen.line();
}

void show_table(Screen& screen, const TestReport& report) {
  std::vector<std::vector<Cell>> rows{{{"implementation", Tone::faint}}};
  for (const Outcome outcome : outcomes) rows[0].push_back({word_for(outcome), Tone::faint});
  for (std::size_t member = 0; member < report.members.size(); ++member) {
    const bool clean = report.count(member, Outcome::passed) == report.vectors.size();
    rows.push_back({{printable(report.members[member].name), clean ? Tone::good : Tone::plain}});
    for (const Outcome outcome : outcomes) {
      const std::size_t count = report.count(member, outcome);
      const std::size_t known = outcome == Outcome::failed ? report.count_known(member) : 0;
      const Tone tone = outcome == Outcome::failed && count > known ? Tone::bad : Tone::plain;
      const std::string remark = known == 0 ? "" : fmt::format(" ({} known)", grouped(known));
      rows.back().push_back({grouped(count) + remark, count == 0 ? Tone::faint : tone});
    }
  }
  screen.line({{counted(report.vectors.size(), "vector"), Tone::strong}});
  screen.table(rows, "<>>>>", 2);
}

Json difference_json(const Difference& difference) {
  constexpr std::array kinds = {"status", "field", "line", "byte", "field"};
  const auto hex = [](const std::optional<Bytes>& value) {
    return value ? Json(to_hex(*value)) : Json();
  };
  Json json;
  json["kind"] = kinds.at(static_cast<std::size_t>(difference.kind));
  json["where"] = difference.where;
  json["expected_hex"] = hex(difference.expected);
  json["actual_hex"] = hex(difference.actual);
  return json;
}

Json result_json(const VectorResult& result, bool is_sequence) {
  Json json;
  json["outcome"] = word_for(result.outcome);
  if (result.known) json["known"] = result.ruling;
  if (result.outcome == Outcome::passed) return json;
  if (is_sequence) json["step"] = result.step;
  json["status"] = to_string(result.answer.status);
  json["hex"] = to_hex(result.answer.value);
  if (!result.answer.log.empty()) json["log"] = result.answer.log;
  json["differences"] = Json::array();
  for (const Difference& difference : result.differences) {
    json["differences"].push_back(difference_json(difference));
  }
  return json;
}

Json vector_json(const TestedVector& vector, const TestReport& report) {
  Json json;
  json["name"] = vector.name;
  json["contradicted"] = nullptr;
  if (vector.contradiction) {
    json["contradicted"]["by"] = names_of(vector.contradiction->majority, report);
    json["contradicted"]["fields"] = vector.contradiction->fields;
  }
  for (std::size_t member = 0; member < report.members.size(); ++member) {
    json["results"][report.members[member].name] =
        result_json(vector.results[member], vector.is_sequence);
  }
  return json;
}

}  // namespace

std::size_t TestReport::count(std::size_t member, Outcome outcome) const {
  return std::count_if(vectors.begin(), vectors.end(), [&](const TestedVector& vector) {
    return vector.results[member].outcome == outcome;
  });
}

std::size_t TestReport::count_known(std::size_t member) const {
  return std::ranges::count_if(vectors, [&](const TestedVector& vector) {
    return vector.results[member].outcome == Outcome::failed && vector.results[member].known;
  });
}

std::string render_test_report(const TestReport& report, bool all, TerminalStyle style) {
  VectorList failing;
  VectorList contradicted;
  for (const TestedVector& vector : report.vectors) {
    if (failing_groups(vector).empty()) continue;
    (vector.contradiction ? contradicted : failing).push_back(&vector);
  }
  Screen screen(style);
  show_list(screen, "Failed", failing, report, all);
  show_list(screen, "Contradicted by a clear majority, so the vector may be wrong", contradicted,
            report, all);
  show_now_passing(screen, report);
  show_untested(screen, report, all);
  show_table(screen, report);
  return screen.text();
}

std::string render_test_json(const TestReport& report) {
  Json json;
  json["schema"] = 1;
  json["implementations"] = Json::array();
  for (std::size_t member = 0; member < report.members.size(); ++member) {
    Json row;
    row["name"] = report.members[member].name;
    row["version"] = report.members[member].version;
    for (const Outcome outcome : outcomes) row[word_for(outcome)] = report.count(member, outcome);
    row["known"] = report.count_known(member);
    json["implementations"].push_back(std::move(row));
  }
  json["vectors"] = Json::array();
  for (const TestedVector& vector : report.vectors) {
    json["vectors"].push_back(vector_json(vector, report));
  }
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace outvote
