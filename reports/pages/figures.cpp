#include "reports/pages/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/model/dissent.h"
#include "core/model/register.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

std::string team_key(const std::string& team) {
  return Layout(std::array{Member{.name = team, .team = team}}).key(0);
}

}  // namespace

Link figure_link(const PageContext& context, std::string_view figure, std::string_view subject) {
  Link link = context.link(Layout::finding_list());
  if (link.target.empty()) return link;
  link.target += fmt::format("?figure={}{}", figure, subject.empty() ? "" : ":");
  // In a query a plus stands for a space.
  for (const char c : subject) link.target += c == '+' ? "%2B" : std::string{c};
  return link;
}

Link open_at_link(const PageContext& context, const std::string& team, std::size_t run) {
  return figure_link(context, "open-in-run", fmt::format("{}:{}", team_key(team), run));
}

FigureIndex::FigureIndex(const Publication& publication) {
  const Scorecard& scorecard = publication.scorecard;
  add_run(scorecard, publication.layout);
  for (const ClassCoverage& coverage : scorecard.classes) {
    for (const std::string& id : coverage.findings) {
      figures_.emplace(id, "ruling:" + coverage.ruling.finding);
    }
  }
  if (scorecard.history) add_history(*scorecard.history, scorecard, publication.layout);
}

void FigureIndex::add_run(const Scorecard& scorecard, const Layout& layout) {
  for (const Finding& finding : scorecard.findings) {
    const auto add = [&](std::string_view figure, std::size_t member) {
      figures_.emplace(finding.id, fmt::format("{}:{}", figure, layout.key(member)));
    };
    if (!charged(finding).empty()) figures_.emplace(finding.id, "outliers");
    const bool strong = finding.vote.verdict.confidence == Confidence::strong;
    for (const std::size_t member : charged(finding)) {
      add("findings", member);
      if (!scorecard.history && finding.stands()) add("open", member);
    }
    for (const std::size_t member : accused(finding)) {
      if (finding.cases == 0) continue;
      add("charged", member);
      if (strong) add("strong", member);
    }
    for (std::size_t member = 0; member < finding.vote.example.answers.size(); ++member) {
      if (finding.implementation.value_or(member) != member) continue;
      const Status status = finding.vote.example.answers[member].status;
      if (failed(status)) add(status == Status::crash ? "crashes" : "timeouts", member);
      const auto fails_vector = [&](const Finding& core) {
        return contains(core.vector_failures, member);
      };
      if (fails_vector(finding) || std::ranges::any_of(finding.variants, fails_vector)) {
        add("vectors", member);
      }
    }
  }
}

void FigureIndex::add_history(const Register& history, const Scorecard& scorecard,
                              const Layout& layout) {
  const std::vector<Member>& members = scorecard.run.members;
  for (const auto& [id, entry] : history.entries) {
    for (const Involvement& part : entry.parts) {
      const auto member = std::ranges::find(members, part.name, &Member::name);
      if (!is_open(part.state) || member == members.end()) continue;
      figures_.emplace(id, "open:" + layout.key(member - members.begin()));
    }
  }
  // A finding is open for many runs on end, so those are given as ranges.
  using Range = std::pair<std::size_t, std::size_t>;
  std::map<std::pair<std::string, std::string>, std::vector<Range>> open;
  std::size_t before = 0;
  for (const RegisteredRun& run : history.runs) {
    for (const RegisterEvent& event : run.events) {
      figures_.emplace(event.finding, fmt::format("{}:{}", to_string(event.kind), run.number));
    }
    for (const auto& [team, ids] : run.open_by_team) {
      for (const std::string& id : ids) {
        std::vector<Range>& ranges = open[{id, team}];
        if (ranges.empty() || ranges.back().second < before) ranges.emplace_back(run.number, 0);
        ranges.back().second = run.number;
      }
    }
    before = run.number;
  }
  for (const auto& [key, ranges] : open) {
    for (const auto& [first, last] : ranges) {
      figures_.emplace(key.first,
                       fmt::format("open-in-run:{}:{}..{}", team_key(key.second), first, last));
    }
  }
}

Fields::List FigureIndex::figures_of(const std::string& id) const {
  Fields::List list;
  for (auto [figure, end] = figures_.equal_range(id); figure != end; ++figure) {
    list.emplace_back().text("figure", figure->second);
  }
  return list;
}

}  // namespace outvote
