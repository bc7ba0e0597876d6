#include "reports/terminal/terminal.h"

#include <algorithm>

#include "reports/terminal/party_lines.h"
#include "reports/terminal/screen.h"
#include "reports/text/commands.h"
#include "reports/text/excerpt.h"
#include "reports/text/layout.h"
#include "reports/text/lists.h"
#include "reports/wording/finding_wording.h"
#include "reports/wording/run_wording.h"
#include "reports/wording/vote_wording.h"

namespace outvote {
namespace {

constexpr std::size_t vote_differences_shown = 12;
constexpr std::size_t log_lines_shown = 5;
constexpr std::size_t input_lines_shown = 30;

void show_log(Screen& screen, std::string_view log) {
  std::vector<std::string> lines;
  while (!log.empty() && lines.size() < log_lines_shown) {
    if (log.ends_with('\n')) log.remove_suffix(1);
    const std::size_t start = log.rfind('\n') + 1;
    const std::string_view line = log.substr(start);
    if (!line.empty()) lines.push_back(printable(line.substr(0, screen.room(detail_indent + 8))));
    log = log.substr(0, start);
  }
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    screen.line({{std::string(detail_indent, ' ') + "stderr: ", Tone::faint}, {*line}});
  }
}

void show_party(Screen& screen, const Party& party, const Vote& vote, const VoteWording& wording,
                std::span<const Member> members) {
  const Cell indent{std::string(detail_indent, ' ')};
  Phrase who = name_list(party.members, members);
  if (vote.verdict.blames(party.speaker())) {
    who.say(party.members.size() == 1 ? " (outlier)" : " (outliers)");
  } else if (!party.camp && answered(vote.example.answers[party.speaker()].status)) {
    who.say(" (set aside)");
  }
  screen.paragraph(who, tone_of(party, vote.verdict), {"  "});
  screen.line({indent, {party_reply(party, wording, screen.room(detail_indent))}});

  const std::vector<Phrase> differences = wording.differences(party.speaker(), screen.room(0) / 4);
  const std::size_t shown = std::min(differences.size(), vote_differences_shown);
  for (std::size_t at = 0; at < shown; ++at) screen.line({indent, {differences[at].plain()}});
  if (shown < differences.size()) {
    screen.line({indent, {"and " + counted(differences.size() - shown, "more difference")}});
  }
  show_log(screen, vote.example.answers[party.speaker()].log);
}

void show_parties(Screen& screen, const Vote& vote, const VoteWording& wording,
                  std::span<const Member> members) {
  if (wording.unmet_ruling() != nullptr) {
    screen.line({{"  " + std::string(authority(vote.verdict)), Tone::good}});
    screen.line(
        {{std::string(detail_indent, ' ') + ruled_reply(wording, screen.room(detail_indent))}});
  }
  for (const Party& party : parties(vote)) show_party(screen, party, vote, wording, members);
}

void show_block(Screen& screen, const std::string& title, std::string_view text) {
  screen.line();
  screen.line({{title, Tone::strong}});
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    screen.line({{"  "}, {std::string(line)}});
  }
}

void show_ruling(Screen& screen, const Ruling& ruling) {
  const auto show = [&](const char* label, const Phrase& text) {
    screen.paragraph(text, Tone::plain, {label, Tone::faint});
  };
  show_block(screen, "Ruling", "");
  show("  ", decision(ruling));
  show("  reason: ", Phrase(ruling.reason));
  show("  spec: ", Phrase(ruling.citation));
  show("  tracked at: ", Phrase(ruling.link));
}

void show_input(Screen& screen, const Finding& finding, const FindingWording& wording) {
  const Case& subject = finding.vote.example.subject;
  const std::string& rendering = finding.description.rendering;
  show_block(screen, "Input (" + counted(case_size(subject.input), "byte") + ")",
             input_excerpt(subject, input_lines_shown).text);
  if (!rendering.empty()) {
    show_block(screen, "As its generator shows it", first_lines(rendering, input_lines_shown).text);
  }
  screen.paragraph(wording.rules(), Tone::plain, {"  uses: ", Tone::faint});
  if (const std::string trigger = trigger_text(finding); !trigger.empty()) {
    show_block(screen, "Trigger", trigger);
  }
  if (const Phrase note = near_miss_note(finding, screen.room(0) / 2); !note.empty()) {
    show_block(screen, "Near miss", "");
    screen.paragraph(note, Tone::plain, {"  "});
  }
}

void show_variants(Screen& screen, const Finding& finding, const Scorecard& scorecard) {
  if (!finding.variants.empty()) show_block(screen, "Variants", "");
  for (const Finding& variant : finding.variants) {
    const std::string id = "  " + printable(variant.id) + "  ";
    screen.line({{id, Tone::faint},
                 {FindingWording(variant, scorecard).preview(screen.room(columns(id)))}});
    screen.paragraph(variant_answers(variant, scorecard.run.members, screen.room(0) / 2)
                         .say(" (")
                         .say(variant_evidence(variant))
                         .say(")"),
                     Tone::plain, {std::string(detail_indent, ' ')});
  }
}

}  // namespace

std::string render_vote(std::string_view input_name, const Vote& vote,
                        std::span<const Member> members, TerminalStyle style,
                        const Ruling* ruling) {
  const Verdict& verdict = vote.verdict;
  const VoteWording wording(vote, members, ruling);
  Tone tone = verdict.kind == VerdictKind::agree ? Tone::good : Tone::open;
  if (verdict.kind == VerdictKind::outlier) tone = Tone::bad;

  Screen screen(style);
  screen.line({{printable(input_name), Tone::strong},
               {": "},
               {std::string(to_string(verdict.kind)), tone}});
  if (const Phrase step = wording.step(screen.room(30)); !step.empty()) {
    screen.line({{"  At " + step.plain()}});
  }
  if (verdict.kind != VerdictKind::agree) screen.paragraph(wording.firmness(), Tone::plain, {"  "});
  show_parties(screen, vote, wording, members);
  return screen.text();
}

std::string render_finding(const Finding& finding, const Scorecard& scorecard,
                           const std::filesystem::path& out, TerminalStyle style) {
  const FindingWording wording(finding, scorecard);
  const MemberList blamed = accused(finding);
  const Cell indent{"  "};

  Screen screen(style);
  screen.paragraph(wording.headline().say(" (" + wording.grounds(blamed) + ")"), Tone::strong,
                   {printable(finding.id) + "  ", Tone::faint});
  show_input(screen, finding, wording);
  const Phrase step = wording.vote().step(screen.room(40));
  show_block(screen, step.empty() ? "Answers" : "Answers to " + step.plain(), "");
  show_parties(screen, finding.vote, wording.vote(), scorecard.run.members);
  for (const Suspect& suspect : finding.suspects)
    show_block(screen, "Suspect: " + suspect_text(suspect).plain(), suspect_source(suspect));
  show_block(screen, "Verdict", "");
  screen.paragraph(wording.firmness(blamed), Tone::plain, indent);
  screen.paragraph(set_aside_note(finding, scorecard.run.members), Tone::plain, indent);
  for (const Phrase& remark : wording.remarks()) screen.paragraph(remark, Tone::plain, indent);
  screen.paragraph(wording.confirmation(), Tone::plain, indent);
  screen.paragraph(wording.history(), Tone::plain, indent);
  const std::vector<Phrase> life = wording.life();
  if (!life.empty()) show_block(screen, "History", "");
  for (const Phrase& item : life) screen.paragraph(item, Tone::plain, indent);
  show_variants(screen, finding, scorecard);
  if (finding.ruling) show_ruling(screen, *finding.ruling);
  show_block(screen, "To repeat the vote",
             portable_vote_command(scorecard.run, finding.vote.example.subject.input,
                                   out / Layout::input(finding)));
  show_block(screen, "Files", printable((out / Layout::finding_folder(finding)).string()));
  return screen.text();
}

}  // namespace outvote
