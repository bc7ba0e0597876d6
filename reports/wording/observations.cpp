#include "reports/wording/observations.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "core/model/dissent.h"
#include "reports/text/commands.h"
#include "reports/text/lists.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

/// A restart takes about as long as so many cases.
constexpr std::uint64_t cases_a_restart = 100;
constexpr std::size_t most_named = 12;
/// A shorter run is mostly the starting of processes.
constexpr double least_seconds_for_advice = 1;
/// A member is slow if it takes so many times as long as the typical one, and this share of all.
constexpr double slow_factor = 3;
constexpr double least_slow_share = 0.05;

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

Phrase change_since_previous(const Scorecard& scorecard) {
  if (!scorecard.previous) return {};
  const auto count = [&](Novelty novelty) {
    return static_cast<std::uint64_t>(
        std::ranges::count_if(scorecard.findings, [&](const Finding& finding) {
          return finding.novelty == novelty && finding.vote.verdict.open();
        }));
  };
  std::string text = counted(count(Novelty::fresh), "new finding");
  const auto tracked = std::ranges::count_if(scorecard.findings, [](const Finding& finding) {
    return finding.novelty == Novelty::fresh && finding.vote.verdict.open() && !finding.stands();
  });
  if (tracked > 0) text += fmt::format(" ({} of them ruled known)", grouped(tracked));
  const auto add = [&](std::uint64_t number, std::string_view what) {
    if (number > 0) text += fmt::format(", {} {}", grouped(number), what);
  };
  add(count(Novelty::back), "back again");
  add(count(Novelty::known), "seen before");
  std::set<std::string> fixed;
  if (scorecard.history) {
    for (const RegisterEvent& event : scorecard.history->runs.back().events) {
      if (event.kind == RegisterEvent::Kind::fixed) fixed.insert(event.finding);
    }
  }
  add(fixed.size(), "fixed");
  add(std::ranges::count_if(scorecard.previous->not_met_now,
                            [&](const std::string& id) { return !fixed.contains(id); }),
      "not met this time");
  return Phrase(text + ".");
}

Phrase mixture_note(const Scorecard& scorecard) {
  std::uint64_t explained = 0;
  for (const Finding& finding : scorecard.findings) {
    const bool ambiguous =
        finding.vote.verdict.kind == VerdictKind::ambiguous && !finding.implementation;
    if (ambiguous || is_clarified(finding)) explained += finding.cases;
  }
  if (explained >= scorecard.count(VerdictKind::ambiguous)) return {};
  return Phrase(
      "A case that trips two faults at once can count as ambiguous yet raise no question.");
}

Phrase kinship_note(const Kinship& kinship, const RunInfo& run) {
  Phrase phrase = name_list({kinship.first, kinship.second}, run.members);
  phrase.say(kinship.in_questions
                 ? " take the same side in " + counted(kinship.together, "question")
                 : " give the same wrong answer in " + counted(kinship.together, "finding"));
  phrase.say(fmt::format(", where chance would give {:.1f}. ", kinship.expected));
  phrase.say("If they share code, give both ");
  return phrase.quote(fmt::format("family = \"{}\"", run.members[kinship.first].family))
      .say(", so that they share a vote.");
}

Phrase repair_note(const RepairRate& rate, const RunInfo& run) {
  return name_list({rate.member}, run.members)
      .say(fmt::format(" accepted {} of {} as generated, and {} after repair.",
                       percent(rate.accepted_before, rate.cases), counted(rate.cases, "case"),
                       percent(rate.accepted_after, rate.cases)));
}

Phrase stale_note(const Ruling& ruling) {
  Phrase phrase("Stale ruling: ");
  if (!ruling.finding.empty()) phrase.say("finding " + ruling.finding + ", on ");
  phrase.append(input_mention(ruling.subject)).say(ruling.finding.empty() ? "" : ",");
  phrase.say(" is ruled known");
  if (!ruling.link.empty()) phrase.say(" (").quote(ruling.link).say(")");
  phrase.say(" but no longer reproduces. So that a relapse fails a run, remove the ruling");
  if (ruling.finding.empty()) return phrase.say(".");
  return phrase.say(": ").quote("outvote rule " + shell_quote(ruling.finding) + " --forget");
}

std::vector<std::string> unused_rules(const Scorecard& scorecard) {
  const std::vector<std::string>& avoided = scorecard.run.avoided;
  std::vector<std::string> names;
  for (const RuleUse& use : scorecard.rule_use) {
    if (use.cases == 0 && std::ranges::find(avoided, use.name) == avoided.end()) {
      names.push_back(use.name);
    }
  }
  return names;
}

Phrase unused_rules_note(const Scorecard& scorecard, std::size_t most) {
  const std::vector<std::string> names = unused_rules(scorecard);
  if (names.empty()) return {};
  return Phrase(fmt::format("Never used, {} of {} rules or shapes: ", grouped(names.size()),
                            grouped(scorecard.rule_use.size())))
      .append(word_list(names, most))
      .say(".");
}

Phrase waste_note(const Scorecard& scorecard) {
  return Phrase(
             fmt::format("Every implementation skipped {} of the cases, which tested nothing. If "
                         "mutation breaks what the adapters expect, see ",
                         percent(scorecard.skipped_by_all, scorecard.run.cases)))
      .quote("valid")
      .say(" and ")
      .quote("parts")
      .say(" under [inputs].");
}

std::vector<Phrase> observations(const Scorecard& scorecard, std::size_t most) {
  std::vector<Phrase> notes;
  if (10 * scorecard.skipped_by_all > scorecard.run.cases) notes.push_back(waste_note(scorecard));
  const auto add_each = [&](const auto& items, std::string_view noun, const auto& word) {
    const std::size_t shown = std::min(items.size(), most);
    for (std::size_t at = 0; at < shown; ++at) notes.push_back(word(items[at]));
    if (shown == items.size()) return;
    notes.emplace_back(fmt::format("And {} in report.json.", counted(items.size() - shown, noun)));
  };
  std::vector<ClassCoverage> grown = scorecard.classes;
  std::erase_if(grown, [](const ClassCoverage& coverage) { return coverage.new_cores.empty(); });
  add_each(grown, "more such ruling", new_variants_note);
  add_each(scorecard.stale, "more stale ruling", stale_note);
  add_each(scorecard.kinships, "more such pair",
           [&](const Kinship& kinship) { return kinship_note(kinship, scorecard.run); });
  add_each(scorecard.repairs, "more repair rate",
           [&](const RepairRate& rate) { return repair_note(rate, scorecard.run); });
  if (!scorecard.run.avoided.empty()) {
    notes.push_back(Phrase("Avoided: ").append(word_list(scorecard.run.avoided, most)).say("."));
  }
  if (Phrase note = skipping_note(scorecard); !note.empty()) notes.push_back(note);
  if (Phrase note = unused_rules_note(scorecard, most); !note.empty()) notes.push_back(note);
  return notes;
}

std::optional<std::string> reference_warning(const Scorecard& scorecard, std::string_view reference,
                                             bool inputs_are_valid) {
  for (const Standing& standing : scorecard.ranking) {
    if (scorecard.run.members[standing.member].name != reference) continue;
    const std::uint64_t refused = inputs_are_valid ? standing.answered - standing.accepted : 0;
    const std::uint64_t failures = refused + standing.crashes + standing.timeouts;
    if (failures == 0) break;
    return fmt::format(
        "The reference, {}, itself failed on {} ({}): {} refused, {} crashed, {} timed out. If "
        "these were meant to be valid, suspect the generator first.",
        reference, counted(failures, "case"), percent(failures, standing.given(scorecard.run)),
        grouped(refused), grouped(standing.crashes), grouped(standing.timeouts));
  }
  return std::nullopt;
}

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
  // Beside one that takes seconds, one that takes three milliseconds for another's one is not slow.
  const double limit = std::max(slow_factor * typical, least_slow_share * whole);
  std::erase_if(slow, [&](std::size_t member) { return effort.seconds[member] <= limit; });
  const double seconds = seconds_of(slow, effort);
  if (2 * seconds <= whole) return {};
  std::ranges::sort(slow);
  Phrase advice = name_list(slow, scorecard.run.members);
  advice.say(fmt::format(" took {} of the time. ", share_text(seconds, effort)));
  if (std::ranges::any_of(scorecard.ranking, [&](const Standing& standing) {
        return contains(slow, standing.member) &&
               standing.crashes * cases_a_restart > standing.answered;
      })) {
    advice.say(
        "A crash costs a restart, unless the adapter catches the exception and reports it as ");
    advice.quote("Crash").say(". ");
  }
  return advice.say("With ")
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
