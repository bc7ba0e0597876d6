#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "reports/terminal/party_lines.h"
#include "reports/terminal/screen.h"
#include "reports/terminal/terminal.h"
#include "reports/text/excerpt.h"
#include "reports/text/layout.h"
#include "reports/text/lists.h"
#include "reports/wording/gate_wording.h"
#include "reports/wording/observations.h"
#include "reports/wording/register_wording.h"
#include "reports/wording/run_wording.h"
#include "reports/wording/vote_wording.h"

namespace outvote {
namespace {

constexpr std::size_t parties_shown = 3;
constexpr std::size_t least_failures_shown = 3;
constexpr std::size_t program_lines_shown = 12;
constexpr std::size_t least_columns = 6;
constexpr std::size_t all = SIZE_MAX;

/// How much the summary shows.
struct Plan {
  std::size_t findings;
  std::size_t questions;
  bool answers;  ///< Else a finding takes one line.
  std::size_t notes;
  std::size_t ranking;
  bool airy;  ///< Sections have blank lines between them.
};

/// The first that fits the screen is taken. Nobody leaves the ranking until all else has shrunk.
constexpr auto plans = std::to_array<Plan>({
    {5, 2, true, 4, all, true},
    {4, 2, true, 3, all, true},
    {3, 1, true, 2, all, true},
    {8, 3, false, 2, all, true},
    {5, 2, false, 1, all, true},
    {3, 1, false, 0, all, false},
    {1, 1, false, 0, all, false},
    {3, 1, false, 0, 20, false},
    {3, 1, false, 0, 12, false},
    {2, 1, false, 0, 8, false},
    {1, 1, false, 0, 4, false},
});

using Rows = std::vector<std::vector<Cell>>;

/// The firmest, but first those that blame somebody new, so that one bad implementation does not
/// fill the screen.
FindingList headline_findings(const FindingList& findings, std::size_t most) {
  std::set<std::size_t> chosen;
  std::set<std::size_t> named;
  std::set<BytesView> inputs;  // Where several share an input, it is shown once with them all.
  const auto choose = [&](std::size_t at) {
    const Finding& finding = *findings[at];
    if (!inputs.insert(finding.vote.example.subject.input).second) return;
    chosen.insert(at);
    named.insert(finding.vote.verdict.outliers.begin(), finding.vote.verdict.outliers.end());
  };
  for (std::size_t at = 0; at < findings.size() && chosen.size() < most; ++at) {
    const std::optional<std::size_t> member = findings[at]->implementation;
    if (findings[at]->stands() && member && !named.contains(*member)) choose(at);
  }
  for (std::size_t at = 0; at < findings.size() && chosen.size() < most; ++at) choose(at);
  FindingList list;
  for (const std::size_t at : chosen) list.push_back(findings[at]);
  return list;
}

/// Those blamed, then the camp that they are held against; or every camp if nobody is blamed.
std::vector<Party> headline_parties(const Vote& vote, bool blame) {
  std::vector<Party> list;
  for (const Party& party : parties(vote)) {
    if (blame ? vote.verdict.blames(party.speaker()) : party.camp.has_value())
      list.push_back(party);
  }
  if (blame && vote.verdict.winner) {
    list.push_back({vote.verdict.camps[*vote.verdict.winner].members, vote.verdict.winner});
  }
  return list;
}

bool is_program(const Finding& finding) {
  return finding.body.find('\n') != Bytes::npos && !finding.vote.example.subject.is_sequence();
}

class Summary {
 public:
  Summary(const Scorecard& scorecard, TerminalStyle style, Plan plan)
      : scorecard_(scorecard), members_(scorecard.run.members), screen_(style), plan_(plan) {}

  std::string render(const std::filesystem::path& out, const GateResult& result) {
    show_run();
    show_ranking();
    // Among many old findings, the few that fail such a gate are what the reader has come for.
    if (result.gate.is_about_change() && !result.failures.empty()) {
      show_list("Failing the gate", result.failures, std::max(plan_.findings, least_failures_shown),
                true);
    } else {
      show_list("Outvoted", charges(scorecard_), plan_.findings, true);
    }
    show_list("Questions for the spec", open_questions(scorecard_), plan_.questions, false);
    if (const FindingList list = findings_on(scorecard_, Topic::dispute); !list.empty()) {
      show_list("Disputed, with nobody to blame", list, plan_.questions, false);
    }
    gap();
    show_remainder();
    const std::filesystem::path index = out / Layout::as_html(Layout::ranking());
    screen_.line({{"Reports: ", Tone::strong},
                  {printable(index.string())},
                  {", ranking.md, spec-questions.md, teams/"}});
    for (const BuildChange* change : result.regressions | std::views::take(least_failures_shown)) {
      screen_.paragraph(change_text(*change, scorecard_).say("."), Tone::plain,
                        {"Regression: ", Tone::bad});
    }
    if (result.gate != Gate() || result.obstacle) {
      screen_.paragraph(gate_text(result, scorecard_), result.passed() ? Tone::good : Tone::bad);
    }
    return screen_.text();
  }

 private:
  void gap() {
    if (plan_.airy) screen_.line();
  }

  void show_run() {
    screen_.paragraph(run_title(scorecard_.run), Tone::strong);
    screen_.paragraph(Phrase(
        fmt::format("Verdicts: {}. Seed {}.", verdict_counts(scorecard_), scorecard_.run.seed)));
    if (plan_.notes > 0) screen_.paragraph(mixture_note(scorecard_), Tone::faint);
    if (plan_.notes > 0) screen_.paragraph(time_note(scorecard_), Tone::faint);
    if (const Phrase advice = pace_advice(scorecard_); !advice.empty()) {
      screen_.paragraph(advice, Tone::plain, {"Slow: ", Tone::open});
    }
    if (scorecard_.previous) {
      screen_.paragraph(
          Phrase("Since the previous run: ").append(change_since_previous(scorecard_)));
    }
    for (const std::string& notice : scorecard_.notices) {
      screen_.paragraph(Phrase(notice), Tone::plain, {"Note: ", Tone::open});
    }
  }

  /// By title. The last ones go first if the screen is narrow.
  std::vector<std::pair<std::string, Cell>> ranking_cells(const Standing& standing) const {
    const auto count = [](std::uint64_t number) {
      return Cell{grouped(number), number == 0 ? Tone::faint : Tone::plain};
    };
    const bool clean = standing.rank && standing.charged == 0;
    std::vector<std::pair<std::string, Cell>> cells = {
        {"rank", {rank_text(standing)}},
        {"name", {printable(members_[standing.member].name), clean ? Tone::good : Tone::plain}},
        {"share", {rate_text(standing.rate.estimate)}}};
    if (scorecard_.run.sampled)
      cells.push_back({"interval", {interval_text(standing.rate), Tone::faint}});
    cells.push_back({"charged", {charged_text(standing), count(standing.charged).tone}});
    const bool by_findings = scorecard_.ranked_by == RankBy::findings;
    cells.emplace_back(by_findings ? "findings" : "open",
                       count(by_findings ? standing.findings : standing.open));
    if (scorecard_.vectors > 0) {
      cells.push_back({"vectors", {percent(standing.vectors_passed, scorecard_.vectors)}});
    }
    cells.emplace_back("crashes", count(standing.crashes));
    cells.emplace_back("timeouts", count(standing.timeouts));
    const std::uint64_t given = standing.given(scorecard_.run);
    cells.push_back({"answered", {percent(standing.answered, given)}});
    cells.push_back({"accepted", {percent(standing.accepted, given)}});
    return cells;
  }

  Rows ranking_rows() const {
    Rows rows(1);
    std::vector<std::size_t> widths;
    for (const Standing& standing : scorecard_.ranking) {
      std::vector<Cell>& row = rows.emplace_back();
      for (auto& [title, cell] : ranking_cells(standing)) {
        if (rows.size() == 2) widths.push_back(columns(title));
        if (rows.size() == 2) rows[0].push_back({title, Tone::faint});
        widths[row.size()] = std::max(widths[row.size()], columns(cell.text));
        row.push_back(std::move(cell));
      }
    }
    std::size_t kept = 0;
    for (std::size_t used = 0; kept < widths.size(); ++kept) {
      used += 2 + widths[kept];
      if (used > screen_.room(0) && kept >= least_columns) break;
    }
    for (std::vector<Cell>& row : rows) row.resize(kept);
    return rows;
  }

  void show_ranking() {
    Rows rows = ranking_rows();
    if (scorecard_.ranking.size() - 1 > plan_.ranking) {
      // The best and the worst say most.
      const std::size_t hidden = scorecard_.ranking.size() - plan_.ranking;
      const auto first = rows.begin() + 1 + static_cast<std::ptrdiff_t>(plan_.ranking / 2);
      *first = {{}, {fmt::format("({} more)", hidden), Tone::faint}};
      rows.erase(first + 1, first + static_cast<std::ptrdiff_t>(hidden));
    }
    gap();
    if (plan_.airy) screen_.line({{"Ranking", Tone::strong}});
    screen_.table(rows, "><" + std::string(rows[0].size(), '>'), 2);
    for (const Phrase& note : ranking_notes(scorecard_)) {
      screen_.paragraph(note, Tone::faint, {"  "});
    }
  }

  void show_list(std::string_view title, const FindingList& findings, std::size_t most,
                 bool blame) {
    const FindingList shown = headline_findings(findings, most);
    std::string extent = findings.empty() ? ": none" : "";
    if (shown.size() < findings.size()) {
      extent = fmt::format(" ({} of {})", shown.size(), grouped(findings.size()));
    }
    gap();
    screen_.line({{std::string(title), Tone::strong}, {extent}});
    for (const Finding* finding : shown) {
      const FindingWording wording(*finding, scorecard_);
      const MemberList blamed = blame ? charged(*finding) : MemberList();
      show_input(*finding, wording, blamed);
      if (!plan_.answers) continue;
      show_program(*finding);
      if (blamed.empty()) {
        screen_.paragraph(wording.vote().question(Phrase("this input")), Tone::plain,
                          {std::string(detail_indent, ' ')});
      }
      show_answers(finding->vote, wording.vote(), !blamed.empty());
      show_entries(finding->vote, blamed);
    }
  }

  void show_program(const Finding& finding) {
    if (!is_program(finding)) return;
    const std::string shown = first_lines(finding.body, program_lines_shown).text;
    for (const BytesView line : pieces_of(shown, '\n'))
      screen_.line({{std::string(detail_indent + 2, ' ')}, {std::string(line)}});
  }

  /// What lies behind a digest says more than the digest does.
  void show_entries(const Vote& vote, const MemberList& blamed) {
    std::size_t count = 0;
    for (const Difference& difference :
         blamed.empty() ? std::vector<Difference>() : vote.differences[blamed[0]]) {
      if (difference.kind != Difference::Kind::entry || ++count > parties_shown) continue;
      screen_.line({{std::string(detail_indent, ' ') + "differs: ", Tone::faint},
                    {printable(difference.where)}});
    }
    if (count <= parties_shown) return;
    screen_.line(
        {{std::string(detail_indent, ' ') + "and " + counted(count - parties_shown, "more key"),
          Tone::faint}});
  }

  /// One line: the id, the input or else the step of a sequence, and the facts in brief.
  void show_input(const Finding& finding, const FindingWording& wording, const MemberList& blamed) {
    const std::string id = "  " + printable(finding.id) + "  ";
    const std::string who = plan_.answers || blamed.empty()
                                ? ""
                                : name_list(blamed, members_, screen_.room(0) / 4).plain() + "  ";
    std::string facts = wording.grounds(blamed);
    if (plan_.answers) facts += "; " + wording.count();
    for (const std::string_view state : wording.states()) {
      const bool telling = state != "seen before" && state != "not fully reduced";
      if (telling && facts.find(state) == std::string::npos) facts += fmt::format("; {}", state);
    }
    const std::string tail = "  (" + facts + ")";
    const std::size_t room = screen_.room(columns(id + who + "input " + tail));
    Phrase step = wording.vote().step(room / 2);
    if (plan_.answers && is_program(finding)) step = Phrase("this program");
    screen_.line({{id, Tone::faint},
                  {who, Tone::bad},
                  {step.empty() ? "input " : ""},
                  {step.empty() ? wording.preview(room) : step.plain(), Tone::strong},
                  {tail, Tone::faint}});
  }

  void show_answers(const Vote& vote, const VoteWording& wording, bool blame) {
    std::vector<Party> list = headline_parties(vote, blame);
    // A line that says that one is left out might as well show it.
    const std::size_t hidden = list.size() > parties_shown + 1 ? list.size() - parties_shown : 0;
    // The last stays, since it may be the majority.
    if (hidden > 0) list.erase(list.end() - 1 - hidden, list.end() - 1);

    Rows rows;
    std::size_t widest = wording.unmet_ruling() == nullptr ? 0 : authority(vote.verdict).size();
    for (const Party& party : list) {
      const bool won = party.camp && party.camp == vote.verdict.winner;
      std::string who = name_list(party.members, members_, screen_.room(0) / 3).plain();
      if (won) who = vote.verdict.ruled() ? "ruled right" : authority(vote.verdict);
      widest = std::max(widest, columns(who));
      rows.push_back({{who, tone_of(party, vote.verdict)}});
    }
    const std::size_t room = screen_.room(detail_indent + widest + 2);
    for (std::size_t row = 0; row < list.size(); ++row) {
      rows[row].push_back({brief_reply(list[row], wording, room)});
    }
    if (wording.unmet_ruling() != nullptr) {
      rows.push_back(
          {{std::string(authority(vote.verdict)), Tone::good}, {ruled_reply(wording, room)}});
    }
    screen_.table(rows, "<<", detail_indent);
    if (hidden == 0) return;
    screen_.line(
        {{std::string(detail_indent, ' ') + "and " + counted(hidden, "more answer"), Tone::faint}});
  }

  /// What has no list of its own here.
  void show_remainder() {
    std::string text;
    const auto add = [&](std::size_t count, std::string_view noun, std::string_view remark) {
      if (count == 0) return;
      text += fmt::format("{}{}{}", text.empty() ? "Also: " : "; ", counted(count, noun), remark);
    };
    add(findings_on(scorecard_, Topic::unconfirmed).size(), "unconfirmed finding",
        ", not yet blame");
    add(std::ranges::count_if(scorecard_.findings, is_ruled_known), "finding", " ruled known");
    add(grammar_questions(scorecard_).size(), "question", " that the grammar answers");
    add(std::ranges::count_if(earlier_entries(scorecard_), is_open, &RegisterEntry::state),
        "open finding", " of earlier runs only");
    add(clarifications(scorecard_).size(), "clarification", "");
    add(scorecard_.stale.size(), "stale ruling", "");
    const std::vector<Phrase> notes = observations(scorecard_, plans.front().notes);
    const std::size_t shown = std::min(notes.size(), plan_.notes);
    for (std::size_t at = 0; at < shown; ++at) screen_.paragraph(notes[at]);
    add(notes.size() - shown, "note", " in the reports");
    if (!text.empty()) screen_.paragraph(Phrase(text + "."));
  }

  const Scorecard& scorecard_;
  std::span<const Member> members_;
  Screen screen_;
  Plan plan_;
};

}  // namespace

std::string render_summary(const Scorecard& scorecard, const GateResult& gate,
                           const std::filesystem::path& out, TerminalStyle style) {
  std::string text;
  for (const Plan& plan : plans) {
    text = Summary(scorecard, style, plan).render(out, gate);
    // The prompt takes a line too.
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) < style.height) break;
  }
  return text;
}

}  // namespace outvote
