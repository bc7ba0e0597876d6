#include "reports/wording/run_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace outvote {
namespace {

template <typename Predicate>
FindingList select(const Scorecard& scorecard, const Predicate& wanted) {
  FindingList list;
  for (const Finding& finding : scorecard.findings) {
    if (wanted(finding)) list.push_back(&finding);
  }
  return list;
}

}  // namespace

std::string run_extent(const RunInfo& run) {
  std::string text = fmt::format("{}, {} in {}", counted(run.members.size(), "implementation"),
                                 counted(run.cases, "case"), duration_text(run.seconds));
  if (run.shard.count > 1) text += fmt::format(", shard {}/{}", run.shard.index, run.shard.count);
  return run.finished ? text : text + ", stopped early";
}

Phrase run_title(const RunInfo& run) {
  Phrase title(run.panel_name);
  if (!run.spec.empty()) title.say(title.empty() ? run.spec : " (" + run.spec + ")");
  return title.say(title.empty() ? "" : ": ").say(run_extent(run));
}

std::string verdict_counts(const Scorecard& scorecard) {
  std::string text;
  for (std::size_t index = 0; index < verdict_kinds; ++index) {
    const auto kind = static_cast<VerdictKind>(index);
    if (scorecard.count(kind) == 0) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", grouped(scorecard.count(kind)),
                        to_string(kind));
  }
  return text.empty() ? "none" : text;
}

std::vector<Phrase> ranking_notes(const Scorecard& scorecard) {
  const RunInfo& run = scorecard.run;
  const bool by_rate = scorecard.ranked_by == RankBy::outliers;
  std::string measure = by_rate ? "the share of cases charged" : "distinct findings";
  if (by_rate && scorecard.unsteered < run.cases) {
    const auto follows = [](const Standing& standing) { return standing.unasked > 0; };
    measure =
        fmt::format("the share charged of {}{}", counted(scorecard.unsteered, "unsteered case"),
                    std::ranges::any_of(scorecard.ranking, follows) ? " that all were given" : "");
  }
  std::vector<Phrase> notes;
  notes.emplace_back(
      fmt::format("A rank counts {}, not correctness: a majority can be wrong.", measure));
  if (std::ranges::any_of(scorecard.ranking, &Standing::level)) {
    notes.back().say(
        by_rate && run.sampled
            ? " Those whose 95% intervals overlap are level, and share a range of ranks."
            : " Those that are level share a range of ranks.");
  }
  if (std::ranges::any_of(scorecard.ranking, &Standing::charged_estimated)) {
    notes.back().say(" A ~ marks an estimate.");
  }
  if (scorecard.unexplained > 0) {
    notes.emplace_back(fmt::format("Unexplained: {} that triage did not trace to a finding.",
                                   counted(scorecard.unexplained, "divergent case")));
  }
  const auto unranked = [](const Standing& standing) { return !standing.rank; };
  if (std::any_of(scorecard.ranking.begin(), scorecard.ranking.end(), unranked)) {
    notes.emplace_back(
        "No rank (-) means that it answered under half of the cases: skipping must not win.");
  }
  if (run.guided && !run.sampled) {
    notes.emplace_back(
        "Guidance skews these counts: the run did not tell its unsteered cases apart.");
  }
  return notes;
}

std::string charged_text(const Standing& standing) {
  return (standing.charged_estimated ? "~" : "") + grouped(standing.charged);
}

std::string rank_text(const Standing& standing) {
  if (!standing.level) return standing.rank ? std::to_string(*standing.rank) : "-";
  return fmt::format("{}-{}", standing.best_place, standing.worst_place);
}

std::string rate_text(double share) {
  constexpr int most_decimals = 6;
  if (share <= 0) return "0%";
  const double percentage = 100 * share;
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(percentage)));
  return fmt::format("{:.{}f}%", percentage, std::clamp(decimals, 1, most_decimals));
}

std::string interval_text(const ChargeRate& rate) {
  if (rate.low == rate.high) return {};
  const std::string low = rate_text(rate.low);
  return low.substr(0, low.size() - 1) + "-" + rate_text(rate.high);
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "-";
  const std::uint64_t thousandths = part * 1000 / whole;
  if (part == 0 || part == whole) return fmt::format("{}%", thousandths / 10);
  return thousandths == 0 ? "<0.1%" : fmt::format("{}.{}%", thousandths / 10, thousandths % 10);
}

FindingList findings_on(const Scorecard& scorecard, Topic topic) {
  return select(scorecard, [&](const Finding& finding) { return topic_of(finding) == topic; });
}

FindingList charges(const Scorecard& scorecard) {
  FindingList list =
      select(scorecard, [](const Finding& finding) { return !charged(finding).empty(); });
  std::ranges::stable_partition(list, [](const Finding* finding) { return finding->stands(); });
  return list;
}

FindingList clarifications(const Scorecard& scorecard) {
  return select(scorecard, [](const Finding& finding) {
    return is_clarified(finding) && finding.ruling &&
           finding.ruling->source == Ruling::Source::person &&
           finding.ruling->kind != Ruling::Kind::unsupported;
  });
}

FindingList open_questions(const Scorecard& scorecard) {
  return select(scorecard, [](const Finding& finding) {
    return topic_of(finding) == Topic::question && !is_answered_by_grammar(finding);
  });
}

FindingList grammar_questions(const Scorecard& scorecard) {
  return select(scorecard, is_answered_by_grammar);
}

MemberList in_team(const MemberList& list, const RunInfo& run, const std::string& team) {
  MemberList own;
  for (const std::size_t member : list) {
    if (run.members[member].team == team) own.push_back(member);
  }
  return own;
}

FindingList charges_against(const Scorecard& scorecard, const std::string& team) {
  FindingList firm;
  FindingList others;
  FindingList known;
  for (const Finding& finding : scorecard.findings) {
    const Vote& vote = finding.vote;
    const MemberList blamed = in_team(charged(finding), scorecard.run, team);
    if (blamed.empty()) continue;
    const bool crashed = std::any_of(blamed.begin(), blamed.end(), [&](std::size_t member) {
      return vote.example.answers[member].status == Status::crash;
    });
    const bool is_firm = crashed || vote.verdict.confidence == Confidence::strong;
    (is_ruled_known(finding) || std::ranges::includes(finding.known_for, blamed) ? known
     : is_firm                                                                   ? firm
                                                                                 : others)
        .push_back(&finding);
  }
  firm.insert(firm.end(), others.begin(), others.end());
  firm.insert(firm.end(), known.begin(), known.end());
  return firm;
}

FindingList suspicions_of(const Scorecard& scorecard, const std::string& team) {
  return select(scorecard, [&](const Finding& finding) {
    return topic_of(finding) == Topic::unconfirmed &&
           !in_team(accused(finding), scorecard.run, team).empty();
  });
}

FindingList disputes_of(const Scorecard& scorecard, const std::string& team) {
  return select(scorecard, [&](const Finding& finding) {
    const Verdict& verdict = finding.vote.verdict;
    const bool regressed = !in_team(regressed_members(finding), scorecard.run, team).empty();
    if (topic_of(finding) != Topic::dispute && !regressed) return false;
    const bool took_part = std::ranges::any_of(verdict.camps, [&](const Camp& camp) {
      return !in_team(camp.members, scorecard.run, team).empty();
    });
    return took_part && !finding.implementation;
  });
}

}  // namespace outvote
