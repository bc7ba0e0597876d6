#include "reports/pages/finding_fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/dissent.h"
#include "reports/pages/answer_fields.h"
#include "reports/pages/issue.h"
#include "reports/text/commands.h"
#include "reports/text/excerpt.h"
#include "reports/text/lists.h"
#include "reports/wording/finding_wording.h"
#include "reports/wording/register_wording.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace {

constexpr std::size_t proposal_width = 40;
constexpr std::size_t preview_width = 72;
constexpr std::size_t hex_bytes_shown = 512;
constexpr std::size_t lines_shown = 60;
constexpr std::size_t log_bytes_shown = 2000;
constexpr std::size_t camps_with_commands = 6;

/// Its implementation, or all who take part in a question or a dispute.
MemberList concerned_members(const Finding& finding) {
  if (finding.implementation) return accused(finding);
  const Verdict& verdict = finding.vote.verdict;
  MemberList members = finding.excused;
  for (const Camp& camp : verdict.camps) members = united(members, camp.members);
  return members;
}

void add_input(Fields& fields, const Finding& finding, const PageContext& context) {
  const Case& subject = finding.vote.example.subject;
  const Excerpt input = input_excerpt(subject, lines_shown);
  const Excerpt rendering = first_lines(finding.description.rendering, lines_shown);
  fields.set("input", Block{input.text});
  fields.set("input_cut", input.cut);
  fields.text("input_size",
              subject.input.empty() ? "empty" : counted(case_size(subject.input), "byte"));
  fields.set("input_link", context.link(Layout::input(finding), subject.input));
  fields.set("hex", Block{hex_dump(subject.input, hex_bytes_shown)});
  fields.set("rendering", Block{rendering.text});
  fields.set("rendering_link",
             rendering.cut ? context.link(Layout::rendering(finding), finding.description.rendering)
                           : Link());
}

void add_experiments(Fields& fields, const Finding& finding, const PageContext& context) {
  fields.set("trigger", Block{trigger_text(finding)});
  fields.set("near_miss", near_miss_note(finding, reply_width));
  fields.set("set_aside", set_aside_note(finding, context.members()));
  Fields::List variants;
  for (const Finding& variant : finding.variants) {
    const Case& subject = variant.vote.example.subject;
    const std::string preview = FindingWording(variant, context.scorecard).preview(reply_width);
    variants.emplace_back()
        .text("variant_id", variant.id)
        .set("variant_input", Phrase().quote(preview))
        .set("variant_link", context.link(Layout::variant(finding, variant), subject.input))
        .text("variant_evidence", variant_evidence(variant))
        .set("variant_answers", variant_answers(variant, context.members(), preview_width));
  }
  fields.list("variants", std::move(variants));
}

BytesView without_last_line_ends(BytesView text) {
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

/// The end of a log says most about a failure.
Block log_tail(std::string_view log) {
  log = without_last_line_ends(log);
  if (log.size() <= log_bytes_shown) return {printable_lines(log)};
  log.remove_prefix(log.size() - log_bytes_shown);
  // Starts at a line, unless that would drop most of what is left.
  const std::size_t line_end = log.find('\n');
  if (line_end < log_bytes_shown / 2) log.remove_prefix(line_end);
  return {"‹…›" + printable_lines(log)};
}

Fields::List log_fields(const MemberList& blamed, const Finding& finding,
                        const PageContext& context) {
  Fields::List list;
  for (const std::size_t member : blamed) {
    const std::string& log = finding.vote.example.answers[member].log;
    if (log.empty()) continue;
    Fields& fields = list.emplace_back();
    fields.set("names", name_list({member}, context.members()));
    fields.set("log", log_tail(log));
    fields.set("log_link", context.link(context.layout.log(finding, member), log));
  }
  return list;
}

/// How the others voted has no bearing on a team's own crash, so its page leaves that out.
Phrase explanation(const FindingWording& wording, const MemberList& blamed, const Finding& finding,
                   const PageContext& context) {
  const Vote& vote = finding.vote;
  const bool only_failures = std::ranges::all_of(
      blamed, [&](std::size_t member) { return failed(vote.example.answers[member].status); });
  const bool own_failure = context.team && !blamed.empty() && only_failures &&
                           vote.verdict.basis != Basis::failures && !charged(finding).empty();
  return own_failure ? wording.vote().failure_rule(blamed) : wording.firmness(blamed);
}

Fields::List ruling_fields(const Finding& finding) {
  if (!finding.ruling) return {};
  const Ruling& ruling = *finding.ruling;
  Fields fields;
  fields.set("decision", decision(ruling));
  fields.text("reason", ruling.reason);
  fields.text("citation", ruling.citation);
  fields.text("tracker", ruling.link);
  fields.set("tracker_url", Url{ruling.link});
  return {fields};
}

/// The `outvote rule` command for each decision that is open to the page's reader.
Fields::List choice_fields(const Finding& finding, const VoteWording& wording,
                           const PageContext& context) {
  const RegisterEntry* entry = entry_of(finding, context.scorecard);
  const bool closed = entry != nullptr && entry->state >= FindingState::fixed;
  const bool ruled = finding.ruling && finding.ruling->source == Ruling::Source::person;
  if (context.team || ruled || closed) return {};
  Fields::List list;
  const auto add = [&](const Phrase& choice, const std::string& options) {
    list.emplace_back()
        .set("choice", choice)
        .set("command",
             Block{rule_command(context.run(), context.store_folder(), finding.id, options)});
  };
  const std::vector<Camp>& camps = finding.vote.verdict.camps;
  std::vector<std::string> speakers;
  speakers.reserve(camps.size());
  for (const Camp& camp : camps) speakers.push_back(context.members()[camp.members.front()].name);
  for (std::size_t camp = 0; camp < std::min(camps.size(), camps_with_commands); ++camp) {
    add(wording.proposal(camps[camp].members.front(), proposal_width),
        right_option(speakers[camp]));
  }
  if (camps.size() > 1) add(Phrase("Any of these answers is allowed"), allow_option(speakers));
  add(Phrase("The spec does not cover this input"), "--invalid");
  add(Phrase("It is known, and tracked elsewhere"), "--known URL");
  return list;
}

Fields::List attachment_fields(const Finding& finding, const PageContext& context) {
  Fields::List list;
  for (const Attachment& attachment : context.options.attachments(finding)) {
    if (context.hides_names() && !attachment.is_test) continue;
    const Layout::Path path = Layout::attachment(finding, attachment.name);
    list.emplace_back()
        .text("name", path.substr(path.rfind('/') + 1))
        .set("link", context.link(path, attachment.content))
        .set("test",
             Block{attachment.is_test ? printable_lines(without_last_line_ends(attachment.content))
                                      : ""});
  }
  return list;
}

/// `grounds` without what a tag that says `kind` beside them has said already.
std::string beyond(std::string_view kind, const std::string& grounds) {
  if (!grounds.starts_with(kind)) return grounds;
  const std::string rest = grounds.substr(kind.size());
  if (rest.empty()) return {};
  return rest.starts_with(", ") ? "vote " + rest.substr(2) : grounds;
}

Fields::List key_fields(const MemberList& list, const PageContext& context) {
  Fields::List keys;
  for (const std::size_t member : list) keys.emplace_back().text("key", context.layout.key(member));
  return keys;
}

}  // namespace

std::string version_text(const Member& member) {
  return member.version.empty() ? "" : excerpt(member.version, {.width = version_width}).text;
}

Fields::List version_fields(const MemberList& list, const PageContext& context) {
  Fields::List versions;
  for (const std::size_t member : list) {
    const Member& entry = context.members()[member];
    if (entry.version.empty()) continue;
    versions.emplace_back().text("name", entry.name).text("version", version_text(entry));
  }
  return versions;
}

Fields finding_summary(const Finding& finding, const PageContext& context) {
  const FindingWording wording(finding, context.scorecard);
  const MemberList blamed = accused(finding);
  Fields::List states;
  for (const std::string_view state : wording.states()) states.emplace_back().text("state", state);

  Fields fields;
  fields.text("id", finding.id);
  fields.text("anchor", Layout::anchor(finding));
  const RegisterEntry* entry = entry_of(finding, context.scorecard);
  const bool closed = entry != nullptr && !context.scorecard.history->is_current(*entry) &&
                      entry->state >= FindingState::fixed;
  fields.text("kind", closed ? to_string(entry->state) : wording.kind(blamed));
  fields.set("headline", wording.headline());
  fields.set("first_suspect",
             finding.suspects.empty() ? Phrase() : suspect_text(finding.suspects[0]));
  fields.text("grounds", wording.grounds(blamed));
  fields.text("grounds_beyond_kind", beyond(wording.kind(blamed), wording.grounds(blamed)));
  fields.list("states", std::move(states));
  fields.set("member_keys",
             key_fields(context.team ? blamed : concerned_members(finding), context));
  fields.text("count", wording.count());
  fields.text("more_inputs",
              finding.variants.empty() ? "" : counted(finding.variants.size(), "variant"));
  fields.number("cases", finding.cases);
  fields.set("preview", Block{wording.preview(preview_width)});
  fields.set("finding_link", context.page_link(Layout::finding_page(finding)));
  return fields;
}

std::string search_words(const Finding& finding, const Scorecard& scorecard) {
  std::string words;
  const auto add_core = [&](const Finding& core) {
    words += fmt::format("{} {} {} {} {} ", core.id, core.core, fmt::join(core.former_ids, " "),
                         input_excerpt(core.vote.example.subject, lines_shown).text,
                         FindingWording(core, scorecard).preview(reply_width));
    if (core.ruling) {
      words += fmt::format("{} {} {} ", core.ruling->finding, core.ruling->reason,
                           core.ruling->citation);
    }
    for (const Suspect& suspect : core.suspects) words += suspect_text(suspect).plain() + ' ';
  };
  add_core(finding);
  std::ranges::for_each(finding.variants, add_core);
  std::ranges::replace(words, '\n', ' ');
  return words;
}

Fields finding_fields(const Finding& finding, const PageContext& context) {
  const FindingWording wording(finding, context.scorecard);
  const MemberList blamed = accused(finding);
  const Bytes& input = finding.vote.example.subject.input;

  Fields fields = finding_summary(finding, context);
  add_input(fields, finding, context);
  add_experiments(fields, finding, context);
  fields.set("rules", wording.rules());
  fields.set("step", wording.vote().step(preview_width));
  fields.set("answers", answer_fields(finding, wording.vote(), context));
  fields.set("ballot", ballot_fields(finding));
  const MemberList heard =
      context.team ? in_team(concerned_members(finding), context.run(), *context.team) : blamed;
  fields.set("logs", log_fields(heard, finding, context));
  fields.set("firmness", explanation(wording, blamed, finding, context));
  fields.set("confirmation", wording.confirmation());
  fields.set("history", wording.history());
  fields.items("remarks", wording.remarks());
  fields.items("life", wording.life());
  fields.set("ruling", ruling_fields(finding));
  fields.list("choices", choice_fields(finding, wording.vote(), context));
  fields.list("attachments", attachment_fields(finding, context));
  fields.set("vote_link", context.link(Layout::vote_json(finding)));
  fields.set("vote_command", Block{portable_vote_command(context.run(), input,
                                                         context.out / Layout::input(finding))});
  const Topic topic = topic_of(finding);
  fields.set("undecided", topic == Topic::question || topic == Topic::dispute);
  fields.set("issue", Block{issue_text(finding, context)});
  fields.set("issue_link",
             charged(finding).empty() ? Link() : context.link(Layout::issue(finding)));
  fields.set("is_plain", finding.confirmation.stability == Stability::repeatable);
  add_suspects(fields, finding);
  return fields;
}

}  // namespace outvote
