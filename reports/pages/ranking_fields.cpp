#include "reports/pages/ranking_fields.h"

#include "reports/pages/charts.h"
#include "reports/pages/figures.h"
#include "reports/pages/finding_fields.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

/// "was rank 3", if its rank is another now and chance does not explain that.
std::string change_text(const Standing& standing, const Scorecard& scorecard) {
  if (!scorecard.previous) return {};
  const PreviousRun& previous = *scorecard.previous;
  for (const Standing& before : previous.ranking) {
    if (previous.run.members[before.member].name != scorecard.run.members[standing.member].name) {
      continue;
    }
    const bool same_score =
        scorecard.ranked_by == RankBy::findings
            ? before.findings == standing.findings
            : before.rate.low <= standing.rate.high && standing.rate.low <= before.rate.high;
    if (rank_text(before) == rank_text(standing) || (same_score && before.rank && standing.rank))
      return {};
    return before.rank ? "was rank " + rank_text(before) : "was unranked";
  }
  return "new to the panel";
}

Fields standing_fields(const Standing& standing, const PageContext& context) {
  const Member& member = context.members()[standing.member];
  const std::uint64_t vectors = context.scorecard.vectors;
  Fields fields;
  // Sets `NAME`, and `NAME_link` unless there is nothing behind it.
  const auto add_figure = [&](const std::string& name, const std::string& text, bool any) {
    const std::string& key = context.layout.key(standing.member);
    fields.text(name, text).set(name + "_link", any ? figure_link(context, name, key) : Link());
  };
  const auto add_count = [&](const std::string& name, std::uint64_t count) {
    add_figure(name, grouped(count), count > 0);
  };
  fields.text("rank", rank_text(standing));
  fields.text("name", member.name);
  fields.set("votes", member.votes);
  fields.text("team", member.team);
  fields.set("team_link", context.page_link(context.layout.team_page(member.team)));
  fields.text("version", version_text(member));
  fields.text("rate", rate_text(standing.rate.estimate));
  fields.text("interval", interval_text(standing.rate));
  add_figure("charged", charged_text(standing), standing.charged > 0);
  add_count("strong", standing.charged_strong);
  add_count("open", standing.open);
  add_count("findings", standing.findings);
  add_count("crashes", standing.crashes);
  add_count("timeouts", standing.timeouts);
  add_figure("vectors", percent(standing.vectors_passed, vectors),
             standing.vectors_passed < vectors);
  fields.number("vectors_key", standing.vectors_passed);
  fields.text("answered", percent(standing.answered, standing.given(context.run())));
  fields.text("accepted", percent(standing.accepted, standing.given(context.run())));
  if (context.team) return fields;

  fields.text("family", member.family);
  fields.text("before", change_text(standing, context.scorecard));
  fields.set("badge_link", context.link(context.layout.badge(standing.member)));
  fields.merge(standing_chart(standing, context.scorecard));
  return fields;
}

}  // namespace

void add_standings(Fields& page, const PageContext& context) {
  Fields::List standings;
  for (const Standing& standing : context.scorecard.ranking) {
    if (context.team && context.members()[standing.member].team != *context.team) continue;
    standings.push_back(standing_fields(standing, context));
  }
  page.set("standings", std::move(standings));
  page.set("has_vectors", context.scorecard.vectors > 0);
  page.items("notes", ranking_notes(context.scorecard));
}

}  // namespace outvote
