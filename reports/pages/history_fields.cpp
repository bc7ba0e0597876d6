#include <algorithm>
#include <ranges>
#include <set>

#include "reports/pages/figures.h"
#include "reports/pages/finding_fields.h"
#include "reports/pages/pages.h"
#include "reports/text/commands.h"
#include "reports/text/lists.h"
#include "reports/wording/register_wording.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

using Event = RegisterEvent::Kind;

constexpr std::size_t events_shown = 8;
constexpr std::size_t names_shown = 4;
constexpr std::size_t history_preview_width = 60;

Fields entry_fields(const RegisterEntry& entry, const PageContext& context) {
  const Scorecard then = scorecard_of(entry, context.scorecard);
  Fields fields;
  fields.text("id", entry.finding.id);
  fields.set("mention",
             Phrase().quote(FindingWording(entry.finding, then).preview(history_preview_width)));
  fields.set("finding_link", context.page_link(Layout::finding_page(entry.finding)));
  return fields;
}

/// Sets `NAME` to one item with the events of that kind, unless there are none.
void add_events(Fields& fields, Event kind, const RegisteredRun& run, const Register& history,
                const PageContext& context) {
  const std::string name(to_string(kind));
  std::set<std::string> ids;
  Fields::List shown;
  for (const RegisterEvent& event : run.events) {
    const auto entry = history.entries.find(event.finding);
    if (event.kind != kind || entry == history.entries.end() || !ids.insert(event.finding).second ||
        shown.size() == events_shown) {
      continue;
    }
    shown.push_back(entry_fields(entry->second, context));
    shown.back().set("who", word_list(event.names, names_shown));
  }
  Fields::List group;
  if (!ids.empty()) {
    group.emplace_back()
        .text("count", grouped(ids.size()))
        .set("link", figure_link(context, name, std::to_string(run.number)))
        .text("more", ids.size() > shown.size() ? grouped(ids.size() - shown.size()) + " more" : "")
        .set("events", std::move(shown));
  }
  fields.set(name, std::move(group));
}

/// With `changed` set on those that were another in the last run that had the member.
Fields::List version_list(const RunInfo& run, std::map<std::string, std::string>& known) {
  Fields::List list;
  for (const Member& member : run.members) {
    const auto [before, is_new] = known.try_emplace(member.name, member.version);
    list.emplace_back()
        .text("name", member.name)
        .text("version", version_text(member))
        .set("changed", !is_new && before->second != member.version);
    before->second = member.version;
  }
  return list;
}

Fields::List open_counts(const RegisteredRun& run, const std::set<std::string>& teams,
                         const PageContext& context) {
  Fields::List cells;
  for (const std::string& team : teams) {
    const auto open = run.open_by_team.find(team);
    const bool took_part = open != run.open_by_team.end();
    const bool any = took_part && !open->second.empty();
    cells.emplace_back()
        .text("count", took_part ? grouped(open->second.size()) : "-")
        .set("link", any ? open_at_link(context, team, run.number) : Link());
  }
  return cells;
}

}  // namespace

Fields history_page(const Publication& publication) {
  const PageContext context{publication, Layout::history()};
  const Register none;
  const Register& history = context.scorecard.history ? *context.scorecard.history : none;
  std::set<std::string> teams;
  for (const RegisteredRun& run : history.runs) {
    for (const auto& [team, ids] : run.open_by_team) teams.insert(team);
  }
  Fields::List headings;
  for (const std::string& team : teams) headings.emplace_back().text("team", team);

  std::map<std::string, std::string> versions;
  Fields::List runs;
  for (const RegisteredRun& run : history.runs) {
    Fields& fields = runs.emplace_back();
    fields.number("number", run.number);
    fields.text("started", date_text(run.info.started));
    fields.text("extent", run_extent(run.info));
    fields.number("seed", run.info.seed);
    fields.set("versions", version_list(run.info, versions));
    fields.set("open", open_counts(run, teams, context));
    fields.set("report_command",
               Phrase().quote(report_command(context.run(), context.store_folder(), run.number)));
    for (const Event kind : {Event::found, Event::fixed, Event::back}) {
      add_events(fields, kind, run, history, context);
    }
  }
  std::ranges::reverse(runs);

  Fields page = run_fields(context);
  page.set("on_history", true);
  page.set("teams", std::move(headings));
  page.list("runs", std::move(runs));
  return page;
}

void add_team_history(Fields& page, const PageContext& context, const std::string& team) {
  if (!context.scorecard.history) return;
  const Register& history = *context.scorecard.history;
  std::multimap<std::size_t, Fields, std::greater<>> latest_first;
  Fields::List unchecked;
  for (const auto& [id, entry] : history.entries) {
    for (const Involvement& part : entry.parts) {
      if (part.team != team) continue;
      const bool blamed_now = history.is_current(entry) &&
                              std::ranges::any_of(charged(entry.finding), [&](std::size_t member) {
                                return context.members()[member].name == part.name;
                              });
      const bool fixed = part.state == FindingState::fixed;
      if (!fixed && (blamed_now || !is_open(part.state))) continue;
      Fields fields = entry_fields(entry, context);
      fields.set("part", part_text(part, history));
      if (fixed) {
        latest_first.emplace(part.since, std::move(fields));
      } else {
        unchecked.push_back(std::move(fields));
      }
    }
  }
  Fields::List fixes;
  for (auto& [run, fields] : latest_first) fixes.push_back(std::move(fields));
  page.list("fixes", std::move(fixes)).list("unchecked", std::move(unchecked));
}

}  // namespace outvote
