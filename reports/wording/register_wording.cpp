#include "reports/wording/register_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "reports/text/excerpt.h"

namespace outvote {

std::string_view to_string(FindingState state) {
  static constexpr std::array<std::string_view, 5> words = {"open", "back", "ruled", "fixed",
                                                            "withdrawn"};
  return words.at(static_cast<std::size_t>(state));
}

std::string date_text(std::int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  gmtime_r(&time, &parts);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02} UTC", parts.tm_year + 1900, parts.tm_mon + 1,
                     parts.tm_mday, parts.tm_hour, parts.tm_min);
}

const RegisterEntry* entry_of(const Finding& finding, const Scorecard& scorecard) {
  if (!scorecard.history) return nullptr;
  const auto entry = scorecard.history->entries.find(finding.id);
  return entry == scorecard.history->entries.end() ? nullptr : &entry->second;
}

EntryList earlier_entries(const Scorecard& scorecard) {
  EntryList list;
  if (!scorecard.history) return list;
  for (const auto& [id, entry] : scorecard.history->entries) {
    if (!scorecard.history->is_current(entry)) list.push_back(&entry);
  }
  std::ranges::stable_sort(list, {}, [](const RegisterEntry* entry) {
    return std::pair(entry->state, ~entry->last_run);
  });
  return list;
}

Scorecard scorecard_of(const RegisterEntry& entry, const Scorecard& latest) {
  return {.run = latest.history->runs[entry.last_run].info, .history = latest.history};
}

std::optional<FindingState> state_for(const RegisterEntry& entry, const std::string& team) {
  std::optional<FindingState> state;
  for (const Involvement& part : entry.parts) {
    if (part.team == team) state = std::min(part.state, state.value_or(part.state));
  }
  return state;
}

Phrase part_text(const Involvement& part, const Register& history) {
  static constexpr std::array<std::string_view, 5> words = {
      "open since", "back again in", "ruled; first seen in", "fixed in",
      "no longer blamed, though not seen to be fixed, since"};
  Phrase phrase = Phrase().quote(part.name).say(": ");
  phrase.say(words.at(static_cast<std::size_t>(part.state))).say(" ");
  const std::string run = fmt::format("run {}", history.runs[part.since].number);
  if (part.version.empty()) return phrase.say(run);
  phrase.say("version ").quote(excerpt(part.version, {.width = version_width}).text);
  return phrase.say(" (" + run + ")");
}

std::vector<Phrase> life_story(const RegisterEntry& entry, const Register& history) {
  const bool any_fixed =
      entry.state == FindingState::fixed ||
      std::ranges::count(entry.parts, FindingState::fixed, &Involvement::state) > 0;
  if (history.runs.size() == 1 && !any_fixed) return {};
  const RegisteredRun& first = history.runs[entry.first_run];
  std::vector<Phrase> story = {
      Phrase(fmt::format("Found in run {}, {}", first.number, date_text(first.info.started)))};
  for (const Involvement& part : entry.parts) story.push_back(part_text(part, history));
  if (entry.parts.empty() && entry.state == FindingState::fixed) {
    story.emplace_back("The implementations have since come to agree");
  }
  if (!history.is_current(entry)) {
    story.emplace_back(
        fmt::format("The answers shown are those of run {}{}", history.runs[entry.last_run].number,
                    is_open(entry.state) ? "; later runs avoided it, or could not check it" : ""));
  }
  return story;
}

}  // namespace outvote
