#include "reports/terminal/party_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/text/excerpt.h"

namespace outvote {
namespace {

constexpr std::size_t least_field_width = 22;

}  // namespace

Tone tone_of(const Party& party, const Verdict& verdict) {
  if (verdict.blames(party.speaker())) return Tone::bad;
  if (!party.camp) return Tone::faint;
  return party.camp == verdict.winner || !verdict.open() ? Tone::good : Tone::open;
}

std::string party_reply(const Party& party, const VoteWording& wording, std::size_t room) {
  const Vote& vote = wording.vote();
  if (is_unanimous(party, vote)) return wording.reply(party.speaker(), room).phrase.plain();
  if (vote.example.answers[party.speaker()].status == Status::error) {
    const auto refused = [&](const Camp& camp) {
      return vote.example.answers[camp.members.front()].status == Status::error;
    };
    // The wording of an error matters only where errors are told apart.
    if (std::count_if(vote.verdict.camps.begin(), vote.verdict.camps.end(), refused) == 1) {
      return "refused it";
    }
  }
  const std::string source =
      fmt::format("  (as {} put it)", printable(wording.members()[party.speaker()].name));
  const std::size_t left = room - std::min(room, columns(source));
  return wording.reply(party.speaker(), left).phrase.plain() + source;
}

std::string brief_reply(const Party& party, const VoteWording& wording, std::size_t room) {
  const Vote& vote = wording.vote();
  const Answer& answer = vote.example.answers[party.speaker()];
  // With no winner under a ruling, the differences are from the ruled answer and not from a camp.
  const Verdict& verdict = vote.verdict;
  const bool is_baseline =
      (verdict.winner || !verdict.ruled()) && party.camp == verdict.winner.value_or(0);
  std::map<std::string, const Difference*> fields;
  for (std::size_t member = 0; member < vote.differences.size(); ++member) {
    if (member != party.speaker() && !is_baseline) continue;
    for (const Difference& difference : vote.differences[member]) {
      if (difference.kind != Difference::Kind::field || difference.where.empty()) continue;
      fields[difference.where] = &difference;
    }
  }
  if (fields.empty() || answer.status != Status::ok ||
      columns(verb(answer)) + answer.value.size() < room) {
    return party_reply(party, wording, room);
  }
  const std::size_t each = std::max(least_field_width, room / fields.size() / 2);
  std::string text;
  for (const auto& [where, difference] : fields) {
    const std::optional<Bytes>& value = is_baseline ? difference->expected : difference->actual;
    const std::size_t focus =
        first_difference(difference->expected.value_or(""), difference->actual.value_or(""));
    const std::string name = excerpt(where, {.width = each}).text;
    text += text.empty() ? "has " : ", ";
    text +=
        value ? name + " " + excerpt(*value, {.width = each, .focus = focus}).text : "no " + name;
  }
  return shortened(text, room);
}

std::string ruled_reply(const VoteWording& wording, std::size_t room) {
  const Answer& ruled = *wording.unmet_ruling();
  if (ruled.status != Status::ok) return "must refuse it";
  const std::string verb = "must return ";
  const Answer& given = wording.vote().example.answers[baseline(wording.vote()).value_or(0)];
  return verb + excerpt(ruled.value, {.width = room - std::min(room, verb.size()),
                                      .focus = first_difference(ruled.value, given.value)})
                    .text;
}

}  // namespace outvote
