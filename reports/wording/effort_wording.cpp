#include "reports/wording/effort_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include <utility>
#include "reports/text/lists.h"

namespace outvote {
namespace {

constexpr std::size_t most_named = 12;
/// A shorter run is mostly the starting of processes.
constexpr double least_seconds_for_advice = 1;
/// A member is slow if it takes so many times as long as the typical one.
constexpr double slow_factor = 3;

/// Those that do not follow, the slowest first.
MemberList by_time(const Effort& effort) {
  MemberList members(effort.seconds.size());
  std::iota(members.begin(), members.end(), 0);
  std::erase_if(members, [&](std::size_t member) {
    return std::ranges::binary_search(effort.followers, member);
  });
  std::ranges::stable_sort(members, std::greater(),
                           [&](std::size_t member) { return effort.seconds[member]; });
  return members;
}

double seconds_of(std::span<const std::size_t> members, const Effort& effort) {
  double seconds = 0;
  for (const std::size_t member : members) seconds += effort.seconds[member];
  return seconds;
}

std::string share_text(double seconds, const Effort& effort) {
  const double whole = seconds_of(by_time(effort), effort) + effort.own_seconds;
  return fmt::format("{:.0f}%", 100 * seconds / whole);
}

std::string pace_text(double seconds) {
  if (seconds >= 1) return duration_text(seconds);
  return seconds < 0.01 ? fmt::format("{:.2g} ms", 1000 * seconds)
                        : fmt::format("{:.0f} ms", 1000 * seconds);
}

Phrase followers_note(const Scorecard& scorecard) {
  const Effort& effort = scorecard.effort;
  const auto standing =
      std::ranges::find(scorecard.ranking, effort.followers.front(), &Standing::member);
  const std::uint64_t given = standing->given(scorecard.run);
  Phrase note(fmt::format(" Following, on {}", counted(given, "case")));
  std::string_view separator = ": ";
  for (const std::size_t member : effort.followers) {
    note.say(std::exchange(separator, ", ")).quote(scorecard.run.members[member].name);
    if (given > 0) note.say(" " + pace_text(effort.seconds[member] / static_cast<double>(given)));
  }
  return note.say(given > 0 ? " a case." : ".");
}

}  // namespace

Phrase time_note(const Scorecard& scorecard) {
  const Effort& effort = scorecard.effort;
  if (effort.own_seconds <= 0) return {};
  const MemberList members = by_time(effort);
  const std::size_t named = members.size() > most_named ? most_named - 1 : members.size();
  Phrase note("Time: ");
  for (const std::size_t member : std::span(members).first(named)) {
    note.quote(scorecard.run.members[member].name)
        .say(fmt::format(" {}, ", share_text(effort.seconds[member], effort)));
  }
  if (const std::span rest = std::span(members).subspan(named); !rest.empty()) {
    note.say(
        fmt::format("{} others {}, ", rest.size(), share_text(seconds_of(rest, effort), effort)));
  }
  note.say(fmt::format("outvote itself {}.", share_text(effort.own_seconds, effort)));
  return effort.followers.empty() ? note : note.append(followers_note(scorecard));
}

Phrase pace_advice(const Scorecard& scorecard) {
  const Effort& effort = scorecard.effort;
  MemberList slow = by_time(effort);
  const double whole = seconds_of(slow, effort) + effort.own_seconds;
  if (slow.empty() || scorecard.run.seconds < least_seconds_for_advice) return {};
  const double typical = effort.seconds[slow[slow.size() / 2]];
  std::erase_if(
      slow, [&](std::size_t member) { return effort.seconds[member] <= slow_factor * typical; });
  const double seconds = seconds_of(slow, effort);
  if (2 * seconds <= whole) return {};
  std::ranges::sort(slow);
  return name_list(slow, scorecard.run.members)
      .say(fmt::format(" took {} of the time. With ", share_text(seconds, effort)))
      .quote("follow = true")
      .say(" the others need not wait; more ")
      .quote("instances")
      .say(" help a member that waits rather than computes.");
}

Phrase skipping_note(const Scorecard& scorecard) {
  if (scorecard.effort.skipped == 0) return {};
  return Phrase(fmt::format("Not run, for holding the trigger of an earlier finding: {}.",
                            counted(scorecard.effort.skipped, "generated case")));
}

}  // namespace outvote
