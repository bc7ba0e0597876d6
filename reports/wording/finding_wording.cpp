#include "reports/wording/finding_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/model/case_parts.h"
#include "reports/text/excerpt.h"
#include "reports/text/lists.h"
#include "reports/wording/register_wording.h"
#include "reports/wording/ruling_wording.h"
#include "reports/wording/title.h"

namespace outvote {
namespace {

constexpr std::size_t title_preview_width = 72;
constexpr std::size_t rules_shown = 6;

constexpr std::size_t trigger_lines = 30;

}  // namespace

Excerpt input_excerpt(const Case& subject, std::size_t lines) {
  const bool is_short = subject.input.size() <= mention_width && !subject.is_sequence() &&
                        !subject.input.starts_with(parts_mark);
  return case_excerpt(subject.input, {.width = 50 * lines, .lines = is_short ? 1 : lines});
}

FindingWording::FindingWording(const Finding& finding, const Scorecard& scorecard)
    : finding_(finding),
      scorecard_(scorecard),
      vote_(finding.vote, scorecard.run.members,
            is_clarified(finding) && finding.ruling ? &*finding.ruling : nullptr) {}

bool FindingWording::at_odds_with_itself(const MemberList& blamed) const {
  const MemberList& inconsistent = finding_.confirmation.inconsistent;
  return is_inconsistent(finding_) && !blamed.empty() &&
         std::includes(inconsistent.begin(), inconsistent.end(), blamed.begin(), blamed.end());
}

Phrase FindingWording::fault() const {
  const std::size_t member = *finding_.implementation;
  const Phrase input = input_in_title(finding_, preview(title_preview_width));
  if (!at_odds_with_itself({member})) return fault_title(finding_, member, vote_, input);
  Phrase phrase = Phrase("disagrees with itself on ").append(input);
  phrase.say(finding_.flaky() ? " from run to run" : " after earlier cases");
  const Status status = finding_.vote.example.answers[member].status;
  if (!failed(status)) return phrase;
  phrase.say(finding_.flaky() ? ", and sometimes " : ", and then ");
  return phrase.say(status == Status::crash ? "crashes" : "hangs");
}

Phrase FindingWording::headline() const {
  const Topic topic = topic_of(finding_);
  if (topic == Topic::settled) {
    return finding_.ruling ? decision(*finding_.ruling) : Phrase("The panel no longer disagrees.");
  }
  if (const MemberList blamed = accused(finding_); !blamed.empty())
    return name_list(blamed, scorecard_.run.members).say(" ").append(fault());
  const Phrase input = input_in_title(finding_, preview(title_preview_width));
  if (topic == Topic::unconfirmed) return Phrase("The panel split on ").append(input);
  const Phrase reason = reason_given(finding_);
  return vote_.question(input).say(reason.empty() ? "" : " One says").append(reason);
}

std::string FindingWording::grounds(const MemberList& blamed) const {
  const Verdict& verdict = finding_.vote.verdict;
  const Confirmation& confirmation = finding_.confirmation;
  const Topic topic = topic_of(finding_);
  if (topic == Topic::settled) return "settled";
  if (topic == Topic::unconfirmed) return "unconfirmed, " + tally(verdict);
  if (at_odds_with_itself(blamed)) {
    if (!finding_.flaky()) return "depends on earlier cases";
    return fmt::format("flaky, {} of {}", confirmation.failures,
                       counted(confirmation.tries, "run"));
  }
  if (!blamed.empty()) return vote_.grounds(blamed);
  if (verdict.doubts_vector) return tally(verdict) + ", against a test vector";
  if (verdict.single_team) return "split " + tally(verdict) + ", majority from one team";
  if (verdict.awaits_absent) return "split " + tally(verdict) + ", others absent";
  return "split " + tally(verdict) + (verdict.doubts_reference ? ", reference in doubt" : "");
}

std::string_view FindingWording::kind(const MemberList& blamed) const {
  const Topic topic = topic_of(finding_);
  if (topic == Topic::unconfirmed || blamed.empty()) return to_string(topic);
  const auto crashed = [&](std::size_t member) {
    return finding_.vote.example.answers[member].status == Status::crash;
  };
  if (std::ranges::all_of(blamed, crashed)) return "crash";
  return finding_.vote.verdict.confidence == Confidence::strong ? "strong" : "weak";
}

Phrase FindingWording::firmness(const MemberList& blamed) const {
  if (topic_of(finding_) == Topic::unconfirmed) {
    return Phrase("The vote was " + tally(finding_.vote.verdict) + ".");
  }
  const Phrase rule = vote_.failure_rule(blamed);
  return vote_.firmness().say(rule.empty() ? "" : " ").append(rule);
}

std::string FindingWording::preview(std::size_t width) const {
  const Excerpt input = case_excerpt(finding_.vote.example.subject.input, {.width = width});
  if (input.cut && !finding_.body.empty()) return excerpt(finding_.body, {.width = width}).text;
  const std::string listing = first_lines(finding_.description.rendering, width).text;
  // A rendering of one line may be only a remark on the input.
  if (!input.cut || listing.find('\n') == std::string::npos) return input.text;
  // Indented lines are a listing's body, and say more than its header.
  const std::size_t body = listing.find("\n ");
  std::string words;
  for (const char c : listing.substr(body == std::string::npos ? 0 : body)) {
    const bool is_space = c == ' ' || c == '\t' || c == '\n';
    if (!is_space || (!words.empty() && !words.ends_with(' '))) words += is_space ? ' ' : c;
  }
  return shortened(words, width);
}

std::vector<std::string_view> FindingWording::states() const {
  std::vector<std::string_view> states;
  if (const RegisterEntry* past = past_entry()) {
    states.push_back(is_open(past->state) ? "still open" : to_string(past->state));
  } else {
    if (!regressed_members(finding_).empty()) states.emplace_back("regression");
    // In a first run everything is new, and saying so tells nothing.
    if (finding_.novelty == Novelty::fresh && scorecard_.previous) states.emplace_back("new");
    if (finding_.novelty == Novelty::known) states.emplace_back("seen before");
    if (finding_.novelty == Novelty::back) states.emplace_back("back again");
  }
  if (is_answered_by_grammar(finding_)) states.emplace_back("outside the grammar");
  if (is_clarified(finding_) && finding_.ruling &&
      finding_.ruling->source == Ruling::Source::person &&
      std::ranges::count(states, "ruled") == 0) {
    states.emplace_back("ruled");
  }
  if (is_ruled_known(finding_)) states.emplace_back("known");
  if (finding_.flaky()) states.emplace_back("flaky");
  if (finding_.confirmation.stability == Stability::stateful) states.emplace_back("stateful");
  if (is_half_reduced()) states.emplace_back("not fully reduced");
  return states;
}

const RegisterEntry* FindingWording::past_entry() const {
  const RegisterEntry* entry = entry_of(finding_, scorecard_);
  return entry == nullptr || scorecard_.history->is_current(*entry) ? nullptr : entry;
}

/// The input of a ruling or a vector is meant to stay as it is.
bool FindingWording::is_half_reduced() const {
  return !finding_.minimal &&
         !(finding_.core.empty() && (finding_.ruling || !finding_.vector.empty()));
}

std::string FindingWording::count() const {
  if (const RegisterEntry* past = past_entry()) {
    return fmt::format("last seen in run {}", scorecard_.history->runs[past->last_run].number);
  }
  if (finding_.cases > 0)
    return (finding_.estimated ? "about " : "") + counted(finding_.cases, "case");
  if (finding_.core.empty() && !finding_.vector.empty()) return "a vector's input";
  if (finding_.core.empty() && finding_.ruling) return "a ruled input";
  return finding_.novelty == Novelty::fresh ? "met in triage" : "asked again";
}

Phrase FindingWording::confirmation() const {
  const Confirmation& confirmation = finding_.confirmation;
  const Phrase who = confirmation.inconsistent.empty()
                         ? Phrase("an implementation")
                         : name_list(confirmation.inconsistent, scorecard_.run.members);
  const std::string rate =
      fmt::format("{} of {}", confirmation.failures, counted(confirmation.tries, "fresh run"));
  switch (confirmation.stability) {
    case Stability::repeatable:
      if (confirmation.tries == 0) return Phrase("Repeatable in fresh processes.");
      return Phrase(fmt::format("Repeatable: it showed in {}.", rate));
    case Stability::flaky: {
      const std::uint64_t share = 100ULL * confirmation.failures / std::max(confirmation.tries, 1U);
      return Phrase(fmt::format("Flaky: it showed in {} ({}%), because ", rate, share))
          .append(who)
          .say(" gave differing answers to the same input. Repeating it may take several tries.");
    }
    case Stability::stateful:
      return Phrase("Stateful: ")
          .append(who)
          .say(
              " answered differently after earlier cases than in a fresh process. The input is the "
              "sequence that shows it, to be run on one process.");
    case Stability::unconfirmed:
      break;
  }
  if (topic_of(finding_) != Topic::unconfirmed) return Phrase("It was not run again.");
  return Phrase(
      "Unconfirmed: it has not been seen to repeat in fresh processes, so it is not yet "
      "blame.");
}

Phrase FindingWording::history() const {
  if (past_entry() != nullptr) return {};
  Phrase phrase;
  if (finding_.cases == 0) {
    phrase.say("The campaign's own cases did not show it; it was " + count() + ".");
  } else {
    phrase.say("Seen in " + count());
    phrase.say(finding_.estimated ? ", estimated from a sample." : ".");
  }
  if (finding_.novelty == Novelty::fresh && scorecard_.previous) {
    phrase.say(" New: no earlier run had it in this form.");
  }
  if (finding_.novelty == Novelty::known) phrase.say(" An earlier run had it too.");
  if (finding_.novelty == Novelty::back) phrase.say(" Back again: it had been seen to be fixed.");
  if (is_half_reduced()) phrase.say(" Not fully reduced: a smaller input may show the same.");
  return phrase;
}

std::vector<Phrase> FindingWording::remarks() const {
  const std::vector<Member>& members = scorecard_.run.members;
  std::vector<Phrase> remarks;
  for (const std::size_t member : regressed_members(finding_)) {
    const auto has_it = [&](const Finding& core) {
      return std::ranges::count(core.regressions, member, &Regression::member) > 0;
    };
    const Finding& core =
        has_it(finding_) ? finding_ : *std::ranges::find_if(finding_.variants, has_it);
    const Answer& before =
        std::ranges::find(core.regressions, member, &Regression::member)->baseline;
    Phrase& remark = remarks.emplace_back("Regression: on ");
    remark.append(input_mention(core.vote.example.subject)).say(", the baseline of ");
    remark.append(name_list({member}, members)).say(" " + verb(before));
    const std::size_t focus =
        first_difference(before.value, core.vote.example.answers[member].value);
    if (before.status == Status::ok)
      remark.say(" ").quote(excerpt(before.value, {.focus = focus}).text);
    remark.say(".");
  }
  if (!finding_.vector.empty() && finding_.vote.verdict.basis != Basis::vector) {
    Phrase& remark = remarks.emplace_back("The test vector ");
    const std::vector<Answer>& expected = finding_.vector_answers;
    remark.quote(finding_.vector).say(" has this input");
    if (!expected.empty() && expected[0].status != Status::ok)
      remark.say(", and expects a refusal");
    if (!expected.empty() && expected[0].status == Status::ok) {
      const MemberList& failures = finding_.vector_failures;
      const Bytes& given = finding_.vote.example.answers[failures.empty() ? 0 : failures[0]].value;
      const std::size_t focus = failures.empty() ? 0 : first_difference(expected[0].value, given);
      remark.say(", and expects ").quote(excerpt(expected[0].value, {.focus = focus}).text);
    }
    remark.say(".");
  }
  if (!finding_.excused.empty() && finding_.vote.verdict.open()) {
    remarks.push_back(Phrase("A ruling takes ").append(name_list(finding_.excused, members)));
    remarks.back().say(" out of this vote.");
  }
  return remarks;
}

std::vector<Phrase> FindingWording::life() const {
  const RegisterEntry* entry = entry_of(finding_, scorecard_);
  return entry == nullptr ? std::vector<Phrase>() : life_story(*entry, *scorecard_.history);
}

Phrase FindingWording::rules() const {
  const std::vector<std::string>& rules =
      finding_.key_rules.empty() ? finding_.description.rules : finding_.key_rules;
  return rules.empty() ? Phrase() : word_list(rules, rules_shown);
}

std::string trigger_text(const Finding& finding) {
  const Case& subject = finding.vote.example.subject;
  if (!finding.trigger || finding.trigger->text == subject.input) return {};
  const bool is_the_parts =
      subject.input.starts_with(parts_mark) &&
      finding.trigger->text == case_excerpt(subject.input, {.lines = trigger_lines}).text;
  return is_the_parts ? "" : first_lines(finding.trigger->text, trigger_lines).text;
}

Phrase near_miss_note(const Finding& finding, std::size_t width) {
  if (!finding.trigger || !finding.trigger->near_miss) return {};
  const Example& example = *finding.trigger->near_miss;
  const Bytes& input = example.subject.input;
  for (std::size_t member = 0; member < example.answers.size(); ++member) {
    const Answer& answer = example.answers[member];
    if (!answered(answer.status) || std::ranges::count(finding.set_aside, member) > 0) continue;
    const std::size_t focus = first_difference(input, finding.vote.example.subject.input);
    Phrase phrase(example.signature.divergent() ? "All that vote here agree on " : "All agree on ");
    if (input.empty()) phrase.say("the empty input");
    if (!input.empty())
      phrase.quote(
          case_excerpt(input, {.width = width, .focus = focus}, finding.vote.example.subject.input)
              .text);
    if (answer.status == Status::error) return phrase.say(": they refuse it.");
    return phrase.say(": they return ")
        .quote(excerpt(answer.value, {.width = width}).text)
        .say(".");
  }
  return {};
}

Phrase set_aside_note(const Finding& finding, std::span<const Member> members) {
  MemberList set_aside;
  std::ranges::set_difference(finding.set_aside, finding.excused, std::back_inserter(set_aside));
  if (set_aside.empty()) return {};
  return Phrase("Set aside: ")
      .append(name_list(set_aside, members))
      .say(". An answer that another fault accounts for, or that does not repeat, casts no vote.");
}

Phrase suspect_text(const Suspect& suspect) {
  const auto shown = [](const std::string& name) { return excerpt(name, {}).text; };
  Phrase phrase = Phrase().quote(fmt::format("{}:{}", shown(suspect.file), suspect.line));
  return suspect.function.empty() ? phrase : phrase.say(", in ").quote(shown(suspect.function));
}

std::string suspect_source(const Suspect& suspect) {
  std::string text;
  const std::size_t width = std::to_string(suspect.source_line + suspect.source.size()).size();
  for (std::size_t number = suspect.source_line; const std::string& line : suspect.source) {
    text +=
        fmt::format("{}{} {:{}}{}{}", text.empty() ? "" : "\n", number == suspect.line ? '>' : ' ',
                    number, width, line.empty() ? "" : "  ", printable_lines(line));
    ++number;
  }
  return text;
}

std::string_view variant_evidence(const Finding& variant) {
  if (variant.confirmation.stability == Stability::unconfirmed) return "a symptom of the same kind";
  if (variant.core.empty()) return "traced to this finding";
  static constexpr std::array words = {"the same trigger or repair", "the same reason",
                                       "the same suspect", "a person's word"};
  return words.at(static_cast<std::size_t>(variant.joined_by));
}

Phrase variant_answers(const Finding& variant, std::span<const Member> members, std::size_t width) {
  const Verdict& verdict = variant.vote.verdict;
  const VoteWording wording(variant.vote, members);
  Phrase phrase;
  Phrase winner;
  for (const Party& party : parties(variant.vote)) {
    if (!party.camp && !verdict.blames(party.speaker())) continue;
    const Answer& answer = variant.vote.example.answers[party.speaker()];
    const Phrase reply = answer.status == Status::error
                             ? Phrase(verb(answer))
                             : wording.reply(party.speaker(), width).phrase;
    if (party.camp && party.camp == verdict.winner) {
      winner = Phrase("; ").say(authority(verdict)).say(" ").append(reply);
    } else {
      phrase.say(phrase.empty() ? "" : "; ").append(name_list(party.members, members, width));
      phrase.say(" ").append(reply);
    }
  }
  return phrase.append(winner);
}

}  // namespace outvote
