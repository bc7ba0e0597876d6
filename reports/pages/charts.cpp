#include "reports/pages/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

constexpr std::size_t most_members_with_figures = 14;
constexpr std::size_t most_steps = 300;
constexpr double shades = 5;

std::string length(std::uint64_t part, std::uint64_t whole) {
  const double share = static_cast<double>(part) / static_cast<double>(std::max(whole, 1UL));
  return fmt::format("{:.2f}", 100 * share);
}

double disagreement(const Agreement& agreement) {
  if (agreement.both_answered == 0) return 0;
  return 1 - static_cast<double>(agreement.alike) / static_cast<double>(agreement.both_answered);
}

Fields agreement_cell(const Scorecard& scorecard, std::size_t row, std::size_t column,
                      double worst) {
  const Agreement& agreement = scorecard.agreement[row][column];
  Fields cell;
  if (row == column) return cell.set("self", true);
  std::string figure = percent(agreement.alike, agreement.both_answered);
  if (figure.ends_with('%')) figure.pop_back();
  cell.text("figure", figure);
  const double shade = worst == 0 ? 0 : std::ceil(shades * disagreement(agreement) / worst);
  cell.number("shade", static_cast<std::uint64_t>(shade));
  cell.text("tip", fmt::format("{} and {} agree on {} of the {} that both answered",
                               scorecard.run.members[row].name, scorecard.run.members[column].name,
                               grouped(agreement.alike), counted(agreement.both_answered, "case")));
  return cell;
}

/// A path that steps up at each of the sorted `times`, in a box of 100 by 100.
std::string staircase(const std::vector<double>& times, double end) {
  const std::size_t stride = times.size() / most_steps + 1;
  std::string path = "M0 100";
  for (std::size_t count = 1; count <= times.size(); ++count) {
    if (count % stride != 0 && count != times.size()) continue;
    const double share = static_cast<double>(count) / static_cast<double>(times.size());
    path += fmt::format("H{:.2f}V{:.2f}", 100 * times[count - 1] / end, 100 - 100 * share);
  }
  return path + "H100";
}

Phrase outlook(const std::vector<double>& times, double end) {
  const auto late = std::ranges::count_if(times, [&](double time) { return time > end / 2; });
  if (late == 0) {
    return Phrase("The run has gone dry: nothing new came after " + duration_text(times.back()) +
                  ".");
  }
  return Phrase(fmt::format("Still finding: {} of {} came in the second half.", grouped(late),
                            grouped(times.size())));
}

}  // namespace

Fields standing_chart(const Standing& standing, const Scorecard& scorecard) {
  const bool by_findings = scorecard.ranked_by == RankBy::findings;
  constexpr double parts = 1e12;
  const auto score = [&](const Standing& one) {
    return by_findings ? one.findings : static_cast<std::uint64_t>(parts * one.rate.estimate);
  };
  std::uint64_t longest = 0;
  for (const Standing& other : scorecard.ranking) longest = std::max(longest, score(other));
  const double weak = by_findings || standing.charged == 0
                          ? 0
                          : 1 - static_cast<double>(standing.charged_strong) /
                                    static_cast<double>(standing.charged);
  const auto pale = static_cast<std::uint64_t>(weak * static_cast<double>(score(standing)));
  const std::uint64_t solid = score(standing) - pale;
  Fields fields;
  fields.text("solid_bar", solid == 0 ? "" : length(solid, longest));
  fields.text("pale_bar", pale == 0 ? "" : length(pale, longest));
  fields.number("rate_key", static_cast<std::uint64_t>(parts * standing.rate.estimate));
  fields.number("rank_key", &standing - scorecard.ranking.data());
  fields.number("charged_key", standing.charged);
  fields.number("answered_key", standing.answered);
  fields.number("accepted_key", standing.accepted);
  return fields;
}

Fields::List verdict_chart(const Scorecard& scorecard) {
  Fields::List parts;
  for (std::size_t index = 0; index < verdict_kinds; ++index) {
    const std::uint64_t cases = scorecard.verdicts.at(index);
    if (cases == 0) continue;
    parts.emplace_back()
        .text("verdict", to_string(static_cast<VerdictKind>(index)))
        .text("cases", grouped(cases))
        .text("length", length(cases, scorecard.run.cases));
  }
  return parts;
}

Fields::List agreement_chart(const Scorecard& scorecard) {
  const std::vector<Member>& members = scorecard.run.members;
  if (scorecard.agreement.size() != members.size() || members.size() < 2) return {};
  double worst = 0;
  for (const std::vector<Agreement>& row : scorecard.agreement) {
    for (const Agreement& agreement : row) worst = std::max(worst, disagreement(agreement));
  }
  Fields::List rows;
  for (const Standing& row : scorecard.ranking) {
    Fields::List cells;
    for (const Standing& column : scorecard.ranking) {
      cells.push_back(agreement_cell(scorecard, row.member, column.member, worst));
    }
    rows.emplace_back().text("name", members[row.member].name).set("cells", std::move(cells));
  }
  Fields::List chart(1);
  chart[0].set("dense", members.size() > most_members_with_figures).set("rows", std::move(rows));
  return chart;
}

Fields::List timeline_chart(const Scorecard& scorecard) {
  std::vector<double> times;
  for (const Finding& finding : scorecard.findings) {
    if (finding.vote.verdict.open()) times.push_back(finding.first_seen);
  }
  if (times.empty()) return {};
  std::ranges::sort(times);
  const double end = std::max({scorecard.run.seconds, times.back(), 0.001});
  Fields::List chart(1);
  chart[0]
      .text("path", staircase(times, end))
      .text("total", grouped(times.size()))
      .text("middle", duration_text(end / 2))
      .text("end", duration_text(end))
      .set("outlook", outlook(times, end));
  return chart;
}

}  // namespace outvote
