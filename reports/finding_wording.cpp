#include "reports/finding_wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/model/crash.h"
#include "reports/lists.h"

namespace outvote {
namespace {

constexpr std::size_t mention_width = 40;
constexpr std::size_t fields_named = 3;
constexpr std::size_t rules_shown = 30;

bool is_inconsistent(const Finding& finding) {
  return finding.flaky() || finding.confirmation.stability == Stability::stateful;
}

Phrase outcome(const Answer& answer) {
  if (answer.status != Status::ok) return Phrase("be refused");
  return Phrase("give ").quote(excerpt(answer.value, {.width = 2 * mention_width}).text);
}

/// ", at /gas and /pc", which tells apart findings that would else have one headline.
Phrase fields_at_fault(const Vote& vote, const MemberList& blamed) {
  std::vector<std::string> places;
  for (const std::size_t member : blamed) {
    if (member >= vote.differences.size() || vote.differences[member].empty()) return {};
    for (const Difference& difference : vote.differences[member]) {
      if (difference.kind != Difference::Kind::field || difference.where.empty()) return {};
      const std::string place = excerpt(difference.where, {.width = mention_width}).text;
      if (std::ranges::find(places, place) == places.end()) places.push_back(place);
    }
  }
  return Phrase(", at ").append(word_list(places, fields_named));
}

/// What the one crash among `blamed` said as it died, after a colon.
Phrase last_words(const Vote& vote, const MemberList& blamed) {
  std::set<std::string> messages;
  for (const std::size_t member : blamed) {
    messages.insert(crash_message(vote.example.answers[member].view()));
  }
  if (messages.size() != 1 || messages.begin()->empty()) return {};
  return Phrase(": ").quote(excerpt(*messages.begin(), {.width = 3 * mention_width}).text);
}

}  // namespace

std::string_view to_string(Topic topic) {
  static constexpr std::array<std::string_view, 5> words = {"outlier", "question", "dispute",
                                                            "unconfirmed", "settled"};
  return words.at(static_cast<std::size_t>(topic));
}

Topic topic_of(const Finding& finding) {
  const Verdict& verdict = finding.vote.verdict;
  if (!verdict.open()) return Topic::settled;
  if (is_clarified(finding)) return Topic::charge;
  if (finding.confirmation.stability == Stability::unconfirmed) return Topic::unconfirmed;
  if (verdict.kind == VerdictKind::outlier) return Topic::charge;
  // A split that comes and goes says nothing about the spec.
  if (is_inconsistent(finding)) return Topic::unconfirmed;
  return verdict.kind == VerdictKind::ambiguous ? Topic::question : Topic::dispute;
}

const MemberList& charged(const Finding& finding) {
  static const MemberList nobody;
  return topic_of(finding) == Topic::unconfirmed ? nobody : finding.vote.verdict.outliers;
}

bool is_clarified(const Finding& finding) {
  return finding.ruling &&
         (finding.ruling->kind != Ruling::Kind::known || !finding.ruling->answers.empty());
}

bool is_ruled_known(const Finding& finding) {
  return finding.ruling && finding.ruling->kind == Ruling::Kind::known;
}

Phrase input_mention(const Case& subject) {
  if (subject.input.empty()) return Phrase("the empty input");
  const Excerpt shown = excerpt(subject.input, {.width = mention_width});
  return shown.cut || subject.is_sequence() ? Phrase("this input") : Phrase().quote(shown.text);
}

Excerpt input_excerpt(const Case& subject, std::size_t lines) {
  const bool is_short = subject.input.size() <= mention_width && !subject.is_sequence();
  return excerpt(subject.input, {.width = 50 * lines, .lines = is_short ? 1 : lines});
}

Phrase decision(const Ruling& ruling) {
  const Phrase subject = input_mention(ruling.subject);
  const bool known = ruling.kind == Ruling::Kind::known;
  const std::string remark = "It is known, and no longer fails a run.";
  if (known && ruling.answers.empty()) return Phrase(remark);
  if (ruling.kind == Ruling::Kind::invalid) {
    return Phrase("The spec does not cover ").append(subject).say(", so nobody is blamed.");
  }
  Phrase phrase = Phrase("By the spec, ").append(subject);
  phrase.say(ruling.answers.size() > 1 ? " may " : " must ");
  for (const Answer& answer : ruling.answers) {
    phrase.say(&answer == ruling.answers.data() ? "" : " or ").append(outcome(answer));
  }
  return phrase.say(known ? ". " + remark : ".");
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

Phrase FindingWording::inconsistency(const MemberList& blamed) const {
  Phrase phrase = name_list(blamed, scorecard_.run.members);
  phrase.say(blamed.size() == 1 ? " disagrees with itself" : " each disagree with themselves");
  phrase.say(finding_.flaky() ? " from run to run" : " after earlier cases");
  if (blamed.size() > 1) return phrase;
  const Status status = finding_.vote.example.answers[blamed.front()].status;
  if (!failed(status)) return phrase;
  phrase.say(finding_.flaky() ? ", and sometimes " : ", and then ");
  return phrase.say(status == Status::crash ? "crashes" : "times out");
}

Phrase FindingWording::headline(const MemberList& blamed) const {
  const Topic topic = topic_of(finding_);
  if (topic == Topic::settled) {
    return finding_.ruling ? decision(*finding_.ruling) : Phrase("The panel no longer disagrees.");
  }
  if (at_odds_with_itself(blamed)) return inconsistency(blamed);
  if (!blamed.empty()) {
    Phrase phrase = vote_.charge(blamed).append(fields_at_fault(finding_.vote, blamed));
    return phrase.append(last_words(finding_.vote, blamed));
  }
  const Phrase subject = input_mention(finding_.vote.example.subject);
  if (topic == Topic::unconfirmed) return Phrase("The panel split on ").append(subject);
  return vote_.question(subject);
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
  const Excerpt input = excerpt(finding_.vote.example.subject.input, {.width = width});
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
  return excerpt(words, {.width = width}).text;
}

std::vector<std::string_view> FindingWording::states() const {
  std::vector<std::string_view> states;
  // In a first run everything is new, and saying so tells nothing.
  if (finding_.novelty == Novelty::fresh && scorecard_.previous) states.emplace_back("new");
  if (finding_.novelty == Novelty::known) states.emplace_back("seen before");
  if (finding_.novelty == Novelty::back) states.emplace_back("back again");
  if (is_clarified(finding_)) states.emplace_back("ruled");
  if (is_ruled_known(finding_)) states.emplace_back("known");
  if (finding_.flaky()) states.emplace_back("flaky");
  if (finding_.confirmation.stability == Stability::stateful) states.emplace_back("stateful");
  if (!finding_.minimal) states.emplace_back("not fully reduced");
  return states;
}

std::string FindingWording::count() const {
  if (finding_.cases == 0) return finding_.ruling ? "a ruled input" : "met in triage";
  return (finding_.estimated ? "about " : "") + counted(finding_.cases, "case");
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
  Phrase phrase;
  if (finding_.cases == 0) {
    phrase.say(finding_.ruling ? "Run as a ruled input" : "Met in triage");
    phrase.say(", not among the campaign's own cases.");
  } else {
    phrase.say("Seen in " + count());
    phrase.say(finding_.estimated ? ", estimated from a sample." : ".");
  }
  if (finding_.novelty == Novelty::fresh && scorecard_.previous) {
    phrase.say(" New: no earlier run had it.");
  }
  if (finding_.novelty == Novelty::known) phrase.say(" An earlier run had it too.");
  if (finding_.novelty == Novelty::back) phrase.say(" Back again: it had been seen to be fixed.");
  if (!finding_.minimal) phrase.say(" Not fully reduced: a smaller input may show the same.");
  return phrase;
}

Phrase FindingWording::rules() const {
  const std::vector<std::string>& rules = finding_.description.rules;
  return rules.empty() ? Phrase() : word_list(rules, rules_shown);
}

}  // namespace outvote
