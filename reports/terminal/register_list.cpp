#include "reports/terminal/register_list.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "reports/terminal/screen.h"
#include "reports/text/lists.h"
#include "reports/wording/finding_wording.h"
#include "reports/wording/ruling_wording.h"

namespace outvote {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t list_preview_width = 72;
constexpr std::size_t variants_shown = 5;

std::optional<FindingState> state_under(const RegisterEntry& entry, const RegisterFilter& filter) {
  return filter.team ? state_for(entry, *filter.team) : entry.state;
}

Tone tone_of_state(FindingState state) {
  if (is_open(state)) return Tone::bad;
  return state == FindingState::fixed ? Tone::good : Tone::faint;
}

/// The parts, each with its state unless that is the line's own.
std::string who(const RegisterEntry& entry, FindingState state) {
  std::string text;
  for (const Involvement& part : entry.parts) {
    text += (text.empty() ? "" : ", ") + printable(part.name);
    if (part.state == FindingState::fixed && !part.version.empty()) {
      text += " (fixed in " + excerpt(part.version, {.width = list_preview_width}).text + ")";
    } else if (part.state != state) {
      text.append(" (").append(to_string(part.state)).append(")");
    }
  }
  if (!text.empty()) return text;
  return topic_of(entry.finding) == Topic::question ? "a question for the spec"
                                                    : "nobody is blamed";
}

}  // namespace

EntryList select_entries(const Register& history, const RegisterFilter& filter) {
  EntryList list;
  for (const auto& [id, entry] : history.entries) {
    const std::optional<FindingState> state = state_under(entry, filter);
    if (state &&
        (!filter.state || state == filter.state || (is_open(*state) && is_open(*filter.state)))) {
      list.push_back(&entry);
    }
  }
  std::ranges::stable_sort(list, {}, [](const RegisterEntry* entry) {
    return std::pair(std::max(entry->state, FindingState::back), ~entry->first_run);
  });
  return list;
}

std::string render_register(const Scorecard& scorecard, const RegisterFilter& filter,
                            TerminalStyle style) {
  const Register& history = *scorecard.history;
  std::vector<std::vector<Cell>> rows;
  for (const RegisterEntry* entry : select_entries(history, filter)) {
    const FindingState state = state_under(*entry, filter).value_or(entry->state);
    const Scorecard then = scorecard_of(*entry, scorecard);
    rows.push_back(
        {{printable(entry->finding.id), Tone::faint},
         {std::string(to_string(state)), tone_of_state(state)},
         {"run " + std::to_string(history.runs[entry->first_run].number), Tone::faint},
         {FindingWording(entry->finding, then).preview(list_preview_width), Tone::strong},
         {who(*entry, state)}});
  }
  Screen screen(style);
  screen.table(rows, "<<<<<", 0);
  return screen.text();
}

std::string render_register_json(const Scorecard& scorecard, const RegisterFilter& filter) {
  const Register& history = *scorecard.history;
  std::string text;
  for (const RegisterEntry* entry : select_entries(history, filter)) {
    const Finding& finding = entry->finding;
    Json json;
    json["id"] = finding.id;
    json["state"] = to_string(state_under(*entry, filter).value_or(entry->state));
    json["topic"] = to_string(topic_of(finding));
    json["input_hex"] = to_hex(finding.vote.example.subject.input);
    json["trigger"] = finding.trigger ? Json(finding.trigger->text) : Json();
    json["first_run"] = history.runs[entry->first_run].number;
    json["last_run"] = history.runs[entry->last_run].number;
    json["implementations"] = Json::array();
    for (const Involvement& part : entry->parts) {
      json["implementations"].push_back({{"name", part.name},
                                         {"team", part.team},
                                         {"state", to_string(part.state)},
                                         {"since_run", history.runs[part.since].number},
                                         {"version", part.version}});
    }
    text += json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
  }
  return text;
}

std::string render_coverage(const ClassCoverage& coverage, const Scorecard& scorecard,
                            TerminalStyle style) {
  std::vector<std::vector<Cell>> rows;
  for (const Finding& finding : scorecard.findings) {
    if (std::ranges::count(coverage.findings, finding.id) == 0) continue;
    const MemberList blamed = accused(finding);
    std::string outcome = finding.vote.verdict.open() ? "still a question" : "settled";
    if (!blamed.empty()) outcome = "blames " + name_list(blamed, scorecard.run.members).plain();
    if (is_ruled_known(finding)) outcome = "known";
    rows.push_back({{printable(finding.id), Tone::faint},
                    {FindingWording(finding, scorecard).preview(list_preview_width), Tone::strong},
                    {outcome}});
    if (finding.trigger) {
      rows.push_back({{"like", Tone::faint},
                      {excerpt(finding.trigger->text, {.width = list_preview_width}).text}});
    }
    if (const Bytes& met = finding.original.subject.input;
        !finding.original.answers.empty() && met != finding.vote.example.subject.input) {
      rows.push_back(
          {{"met as", Tone::faint}, {case_excerpt(met, {.width = list_preview_width}).text}});
    }
    for (const Finding& variant : finding.variants | std::views::take(variants_shown)) {
      rows.push_back({{}, {FindingWording(variant, scorecard).preview(list_preview_width)}});
    }
    if (finding.variants.size() <= variants_shown) continue;
    rows.push_back(
        {{}, {"and " + counted(finding.variants.size() - variants_shown, "more variant")}});
  }
  Screen screen(style);
  screen.line(
      {{"In the latest run it covers " + coverage_text(coverage) + (rows.empty() ? "." : ":")}});
  screen.table(rows, "<<<", 2);
  return screen.text();
}

}  // namespace outvote
