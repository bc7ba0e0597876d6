#include "reports/terminal/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "reports/terminal/screen.h"
#include "reports/text/excerpt.h"

namespace outvote {
namespace {

using Json = nlohmann::ordered_json;
using ReplayOutcome = Replay::Outcome;

constexpr std::size_t answers_shown = 4;
constexpr std::array replay_outcomes = {ReplayOutcome::fixed, ReplayOutcome::still_there,
                                        ReplayOutcome::changed, ReplayOutcome::unchecked,
                                        ReplayOutcome::withdrawn};

Cell outcome_cell(ReplayOutcome outcome) {
  constexpr std::array words = {"fixed", "still there", "changed", "unchecked", "withdrawn"};
  constexpr std::array tones = {Tone::good, Tone::bad, Tone::open, Tone::faint, Tone::open};
  const auto index = static_cast<std::size_t>(outcome);
  return {words.at(index), tones.at(index)};
}

std::string reply_text(const Answer& answer, std::size_t width) {
  constexpr std::array deeds = {"returns", "refuses it", "skips it",
                                "crashes", "times out",  "is absent"};
  const std::string deed = deeds.at(static_cast<std::size_t>(answer.status));
  const std::string value = excerpt(answer.value, {.width = width}).text;
  if (answer.status == Status::ok) return deed + " " + value;
  return answer.value.empty() ? deed : deed + ": " + value;
}

void show_replay(Screen& screen, const Replay& replay, bool name_the_build) {
  const std::string build = replay.build.empty() ? "the panel's build" : printable(replay.build);
  screen.line({{"  "},
               outcome_cell(replay.outcome),
               {name_the_build ? " with " + build : ""},
               {replay.tries > 1 ? fmt::format(" ({} tries)", replay.tries) : "", Tone::faint}});
  if (replay.concerned.empty()) screen.line({{"    none of those that it is about took part"}});
  const std::size_t shown = std::min(replay.concerned.size(), answers_shown);
  for (const std::size_t index : std::span(replay.concerned).first(shown)) {
    const Member& member = replay.members[index];
    std::string who = "    " + printable(member.name) + " ";
    if (!member.version.empty()) who += "(" + excerpt(member.version, {.width = 32}).text + ") ";
    screen.line(
        {{who}, {reply_text(replay.example.answers[index], screen.room(columns(who) + 12))}});
  }
  if (shown < replay.concerned.size()) {
    screen.line({{"    and " + counted(replay.concerned.size() - shown, "other"), Tone::faint}});
  }
}

Json replay_json(const Replay& replay) {
  Json json;
  json["build"] = replay.build.empty() ? Json() : Json(replay.build);
  json["outcome"] = outcome_cell(replay.outcome).text;
  json["tries"] = replay.tries;
  json["concerned"] = Json::array();
  for (const std::size_t member : replay.concerned) {
    json["concerned"].push_back(replay.members[member].name);
  }
  for (std::size_t member = 0; member < replay.members.size(); ++member) {
    const Answer& answer = replay.example.answers[member];
    Json& entry = json["answers"][replay.members[member].name];
    entry["status"] = to_string(answer.status);
    entry["hex"] = to_hex(answer.value);
    entry["version"] = replay.members[member].version;
    if (!answer.log.empty()) entry["log"] = answer.log;
  }
  return json;
}

}  // namespace

std::string render_replays(std::span<const ReplayedFinding> findings, TerminalStyle style) {
  Screen screen(style);
  for (const ReplayedFinding& finding : findings) {
    const Bytes& input = finding.replays.back().example.subject.input;
    screen.line({{printable(finding.id), Tone::strong},
                 {finding.known ? " (known)" : ""},
                 {"  input ", Tone::faint},
                 {case_excerpt(input, {.width = screen.room(30)}).text}});
    for (const Replay& replay : finding.replays) {
      show_replay(screen, replay, !finding.replays.back().build.empty());
    }
  }
  std::string summary;
  for (const ReplayOutcome outcome : replay_outcomes) {
    const auto count = std::count_if(findings.begin(), findings.end(), [&](const auto& finding) {
      return finding.replays.back().outcome == outcome;
    });
    if (count == 0) continue;
    summary +=
        fmt::format("{} {} {}", summary.empty() ? ":" : ",", count, outcome_cell(outcome).text);
  }
  if (!findings.empty()) screen.line();
  screen.line({{"Replayed " + counted(findings.size(), "finding") + summary + ".", Tone::strong}});
  return screen.text();
}

std::string render_replays_json(std::span<const ReplayedFinding> findings) {
  std::string lines;
  for (const ReplayedFinding& finding : findings) {
    Json json;
    json["id"] = finding.id;
    json["outcome"] = outcome_cell(finding.replays.back().outcome).text;
    json["known"] = finding.known;
    json["input_hex"] = to_hex(finding.replays.back().example.subject.input);
    for (const Replay& replay : finding.replays) json["builds"].push_back(replay_json(replay));
    lines += json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
  }
  return lines;
}

}  // namespace outvote
