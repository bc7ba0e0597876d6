#include "reports/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/model/crash.h"
#include "reports/excerpt.h"
#include "reports/lists.h"
#include "reports/parties.h"

namespace outvote {
namespace {

/// "a ruling", "a test vector" or "the grammar".
std::string_view decider(const Verdict& verdict) {
  if (verdict.basis == Basis::vector) return "a test vector";
  return verdict.basis == Basis::grammar ? "the grammar" : "a ruling";
}

std::string ruling_firmness(const Verdict& verdict) {
  if (!verdict.winner) {
    return fmt::format("{} decides, and no implementation gives the ruled answer.",
                       decider(verdict));
  }
  const bool reversed = verdict.camps[*verdict.winner].votes < verdict.camps.front().votes;
  return fmt::format("{} decides{}. The vote was {}.", decider(verdict),
                     reversed ? ", against the largest camp" : "", tally(verdict));
}

std::string outlier_firmness(const Verdict& verdict) {
  const bool strong = verdict.confidence == Confidence::strong;
  const std::string_view lead = strong ? "three votes or more" : "fewer than three votes";
  const std::string_view caution =
      strong ? "" : " So narrow a majority is sometimes wrong: check the spec.";
  switch (verdict.basis) {
    case Basis::majority:
      return fmt::format("the vote was {}, a lead of {}.{}", tally(verdict), lead, caution);
    case Basis::fields:
      return fmt::format(
          "whole answers split {}, so each differing field was voted on alone. The majority's "
          "answer won every field, {} by {}.{}",
          tally(verdict), strong ? "each" : "at least one", lead, caution);
    case Basis::reference:
      return fmt::format("the panel's reference decides. The vote was {}.", tally(verdict));
    case Basis::ruling:
    case Basis::vector:
    case Basis::grammar:
      return ruling_firmness(verdict);
    case Basis::inconsistency:
      return "it gives differing answers to one input. If the spec allows each of them, rule so.";
    case Basis::failures:
    case Basis::none:
      break;
  }
  return strong ? "it rests on crashes alone. No answer was outvoted."
                : "it rests on a timeout, which may only mean slowness. No answer was outvoted.";
}

Phrase place(const Difference& difference, std::size_t width) {
  switch (difference.kind) {
    case Difference::Kind::status:
      return Phrase("class of error");
    case Difference::Kind::line:
      return Phrase("line " + difference.where);
    case Difference::Kind::byte:
      return Phrase("from byte " + difference.where);
    case Difference::Kind::field:
      break;
  }
  if (difference.where.empty()) return Phrase("as compared");
  return Phrase("at ").quote(excerpt(difference.where, {.width = width}).text);
}

/// Whether somebody is outvoted for refusing what the grammar forbids.
bool has_grammar_on_its_side(const Vote& vote) {
  const Verdict& verdict = vote.verdict;
  const auto status = [&](std::size_t member) { return vote.example.answers[member].status; };
  return verdict.outside_grammar && !verdict.ruled() && verdict.winner &&
         status(verdict.camps[*verdict.winner].members.front()) == Status::ok &&
         std::ranges::count(verdict.outliers, Status::error, status) > 0;
}

Phrase side(const std::string& value) {
  return value.empty() ? Phrase("nothing") : Phrase().quote(value);
}

}  // namespace

std::string verb(const Answer& answer) {
  const std::string stage = answer.stage == Stage::compile ? " while compiling" : "";
  switch (answer.status) {
    case Status::ok:
      return "returned";
    case Status::error:
      return "refused it" + stage;
    case Status::skip:
      return "skipped it";
    case Status::crash:
      return "crashed" + stage;
    case Status::timeout:
      return "timed out" + stage;
    case Status::absent:
      break;
  }
  return "could not be asked";
}

std::string vote_count(double votes) {
  return fmt::format("{:g}", std::round(votes * 100) / 100);
}

std::string tally(const Verdict& verdict) {
  if (verdict.camps.empty()) return "0-0";
  const std::size_t first = verdict.winner.value_or(0);
  std::string text = vote_count(verdict.camps[first].votes);
  for (std::size_t camp = 0; camp < verdict.camps.size(); ++camp) {
    if (camp != first) text += "-" + vote_count(verdict.camps[camp].votes);
  }
  return verdict.camps.size() == 1 ? text + "-0" : text;
}

std::string_view authority(const Verdict& verdict) {
  if (verdict.basis == Basis::reference) return "the reference";
  if (verdict.basis == Basis::failures || verdict.basis == Basis::inconsistency) return "the rest";
  if (verdict.basis == Basis::vector) return "the test vector";
  if (verdict.basis == Basis::grammar) return "the grammar";
  return verdict.ruled() ? "the ruling" : "the majority";
}

const Answer* VoteWording::unmet_ruling() const {
  const bool unmet = ruling_ != nullptr && !ruling_->answers.empty() && !vote_.verdict.winner &&
                     vote_.verdict.open();
  return unmet ? ruling_->answers.data() : nullptr;
}

const Answer* VoteWording::expected() const {
  const std::optional<std::size_t> base = baseline(vote_);
  return vote_.verdict.winner && base ? &answer(*base) : unmet_ruling();
}

std::string VoteWording::deed(std::size_t member) const {
  const Verdict& verdict = vote_.verdict;
  const Status status = answer(member).status;
  if (!answered(status)) return verb(answer(member));
  const Answer* right = expected();
  if (right == nullptr && verdict.basis == Basis::inconsistency) return "gave differing answers";
  if (right == nullptr || (ruling_ != nullptr && ruling_->answers.size() > 1)) {
    return "gave an answer that is ruled out";
  }
  const std::string_view others = authority(verdict);
  const bool accepted = status == Status::ok;
  if (status == right->status) {
    return fmt::format("gave a different {} from {}", accepted ? "value" : "error", others);
  }
  if (verdict.ruled()) {
    return accepted ? "accepted an input that must be refused"
                    : "refused an input that must be accepted";
  }
  return accepted ? fmt::format("accepted an input that {} refused", others)
                  : fmt::format("refused an input that {} accepted", others);
}

Phrase VoteWording::charge(const MemberList& blamed) const {
  std::vector<std::pair<std::string, MemberList>> groups;
  for (const std::size_t member : blamed) {
    const std::string what = deed(member);
    auto group = std::find_if(groups.begin(), groups.end(),
                              [&](const auto& other) { return other.first == what; });
    if (group == groups.end()) group = groups.insert(group, {what, {}});
    group->second.push_back(member);
  }
  Phrase phrase;
  for (const auto& [what, list] : groups) {
    const bool everybody = list.size() == members_.size() && list.size() > 2;
    phrase.say(phrase.empty() ? "" : "; ");
    phrase.append(everybody ? Phrase("Every implementation") : name_list(list, members_, 60));
    phrase.say(" " + what);
  }
  return phrase;
}

bool VoteWording::all_killed(const MemberList& blamed) const {
  return !blamed.empty() && std::ranges::all_of(blamed, [&](std::size_t member) {
    return killed_from_outside(answer(member).view());
  });
}

std::string VoteWording::grounds(const MemberList& blamed) const {
  const auto all_are = [&](Status status) {
    return std::all_of(blamed.begin(), blamed.end(),
                       [&](std::size_t member) { return answer(member).status == status; });
  };
  if (all_killed(blamed)) return "weak, killed from outside";
  if (all_are(Status::crash)) return "crash";
  if (all_are(Status::timeout)) return "timeout";
  const Verdict& verdict = vote_.verdict;
  if (verdict.kind != VerdictKind::outlier || verdict.basis == Basis::failures) {
    return "crash and timeout";
  }
  if (verdict.ruled()) return fmt::format("by {}", decider(verdict));
  std::string text = fmt::format("{}, {}", to_string(verdict.confidence), tally(verdict));
  if (verdict.basis == Basis::fields) text += ", field by field";
  if (verdict.basis == Basis::reference) text += ", by the reference";
  if (has_grammar_on_its_side(vote_)) text += ", outside the grammar";
  return verdict.single_team ? text + ", majority from one team" : text;
}

Phrase VoteWording::firmness() const {
  const Verdict& verdict = vote_.verdict;
  if (!verdict.open() && (ruling_ != nullptr || verdict.ruled())) {
    const std::string_view who = verdict.basis == Basis::vector ? "A test vector" : "A ruling";
    return Phrase(fmt::format("{} settles it. The vote was {}.", who, tally(verdict)));
  }
  Phrase phrase;
  switch (verdict.kind) {
    case VerdictKind::agree:
      return Phrase("All that answered agree.");
    case VerdictKind::inconclusive:
      if (verdict.camps.size() > 1 ||
          (!verdict.camps.empty() && verdict.camps[0].members.size() > 1)) {
        return Phrase("The input is not valid, so no answer to it is wrong.");
      }
      return Phrase("Fewer than two implementations answered, so there was no vote.");
    case VerdictKind::outlier:
      phrase.say(verdict.confidence == Confidence::strong ? "Strong: " : "Weak: ");
      if (has_grammar_on_its_side(vote_)) {
        phrase.say(
            fmt::format("the vote was {}, but the panel's grammar forbids this input. To "
                        "refuse it may well be right, and the others wrong.",
                        tally(verdict)));
        break;
      }
      phrase.say(all_killed(verdict.outliers)
                     ? "it was ended each time by a signal that outvote did not send, as when the "
                       "machine runs out of memory."
                     : outlier_firmness(verdict));
      break;
    case VerdictKind::ambiguous:
    case VerdictKind::disputed:
      phrase.say(fmt::format("The vote was {}", tally(verdict)));
      if (verdict.doubts_vector) {
        phrase.say(", and a clear majority contradicts a test vector. Either may be wrong.");
      } else if (verdict.doubts_reference) {
        phrase.say(": all the others agree against the reference, which puts it in doubt.");
      } else if (verdict.awaits_absent) {
        phrase.say(", and those that could not be asked might change the outcome.");
      } else if (verdict.kind == VerdictKind::disputed) {
        phrase.say(", between only two families of implementations.");
      } else {
        phrase.say(": no camp has the share that this panel asks of a clear majority.");
      }
      phrase.say(" Nobody is blamed for an answer.");
      if (verdict.outside_grammar) phrase.say(" The panel's grammar forbids this input.");
      break;
  }
  if (verdict.single_team && verdict.winner && !verdict.ruled()) {
    const std::string& team = members_[*baseline(vote_)].team;
    phrase.say(" The majority comes from a single team").say(team.empty() ? "" : ", ").quote(team);
    phrase.say(", whose implementations may share a mistake.");
  }
  const bool one_vote_each =
      std::all_of(verdict.camps.begin(), verdict.camps.end(), [](auto& camp) {
        return std::abs(camp.votes - static_cast<double>(camp.members.size())) < 1e-6;
      });
  if (!one_vote_each) {
    phrase.say(" Votes are not heads: a family shares one, and some may have none.");
  }
  return phrase;
}

Phrase VoteWording::failure_rule(const MemberList& blamed) const {
  const auto any_is = [&](Status status) {
    return std::any_of(blamed.begin(), blamed.end(),
                       [&](std::size_t member) { return answer(member).status == status; });
  };
  Phrase phrase;
  if (any_is(Status::crash)) {
    phrase.say("A crash is charged whenever another implementation answers.");
  }
  if (any_is(Status::timeout)) {
    phrase.say(phrase.empty() ? "" : " ");
    phrase.say("A timeout is charged when more implementations answer than time out.");
  }
  return phrase;
}

Phrase VoteWording::question(const Phrase& subject) const {
  if (vote_.verdict.doubts_vector) {
    return Phrase("Is the test vector or the majority right on ").append(subject).say("?");
  }
  const std::vector<Camp>& camps = vote_.verdict.camps;
  const std::size_t values = std::count_if(camps.begin(), camps.end(), [&](const Camp& camp) {
    return answer(camp.members.front()).status == Status::ok;
  });
  if (values == camps.size()) return Phrase("Which result should ").append(subject).say(" give?");
  if (values == 0) return Phrase("Which error should ").append(subject).say(" give?");
  Phrase phrase = Phrase("Should ").append(subject).say(" be accepted or refused?");
  return values == 1 ? phrase : phrase.say(" If accepted, with what result?");
}

Phrase VoteWording::proposal(std::size_t member, std::size_t width) const {
  Phrase phrase("It must be refused");
  if (answer(member).status == Status::ok) {
    const ExcerptOptions options{.width = width, .focus = focus(member, std::nullopt)};
    phrase = Phrase("It must give ").quote(excerpt(answer(member).value, options).text);
  }
  return phrase.say(", as in ").append(name_list({member}, members_));
}

std::size_t VoteWording::focus(std::size_t member, std::optional<std::size_t> other) const {
  if (const Answer* ruled = unmet_ruling()) {
    return first_difference(answer(member).value, ruled->value);
  }
  const auto is_rival = [&](std::size_t rival) {
    return rival != member && answer(rival).status == Status::ok;
  };
  for (const std::optional<std::size_t> rival : {other, baseline(vote_)}) {
    if (rival && is_rival(*rival))
      return first_difference(answer(member).value, answer(*rival).value);
  }
  for (const Camp& camp : vote_.verdict.camps) {
    const std::size_t rival = camp.members.front();
    if (is_rival(rival)) return first_difference(answer(member).value, answer(rival).value);
  }
  return 0;
}

VoteWording::Reply VoteWording::reply(std::size_t member, std::size_t width,
                                      std::optional<std::size_t> other) const {
  const Answer& given = answer(member);
  const bool is_value = given.status == Status::ok;
  Phrase phrase(verb(given));
  // White space around a message means nothing; around a value it may be the whole difference.
  Bytes text =
      is_value ? given.value : given.value.substr(0, given.value.find_last_not_of(" \r\n") + 1);
  if (const std::string message = crash_message(given.view()); !message.empty()) {
    text = fmt::format("{} ({})", message, text);
  }
  if (!is_value && text.empty()) return {phrase, false};

  phrase.say(is_value ? " " : ": ");
  const std::size_t room = width - std::min(width, phrase.plain().size());
  const Excerpt shown = is_value ? excerpt(text, {.width = room, .focus = focus(member, other)})
                                 : message_excerpt(text, {.width = room});
  return {phrase.quote(shown.text), shown.cut};
}

std::vector<VoteWording::Contrast> VoteWording::contrasts(std::size_t member,
                                                          std::size_t width) const {
  const std::optional<std::size_t> base = baseline(vote_);
  if (!base || member >= vote_.differences.size()) return {};
  const Answer* ruled = unmet_ruling();
  // Differences from a camp that is itself ruled wrong would mislead.
  if (ruled != nullptr && vote_.differences[*base].empty()) return {};
  const Answer& other = ruled != nullptr ? *ruled : answer(*base);
  if (answer(member).status != other.status) return {};

  std::vector<Contrast> list;
  for (const Difference& difference : vote_.differences[member]) {
    const bool repeats_answers = difference.where.empty() &&
                                 difference.actual == answer(member).value &&
                                 difference.expected == other.value;
    if (repeats_answers) continue;
    const ExcerptOptions options{.width = width,
                                 .focus = first_difference(difference.actual.value_or(""),
                                                           difference.expected.value_or(""))};
    const auto shown = [&](const std::optional<Bytes>& value) {
      return value ? excerpt(*value, options).text : "";
    };
    list.push_back(
        {place(difference, width), shown(difference.actual), shown(difference.expected)});
  }
  return list;
}

Phrase VoteWording::yardstick() const {
  const std::optional<std::size_t> base = baseline(vote_);
  if (expected() != nullptr || !base) return Phrase(authority(vote_.verdict));
  return name_list({*base}, members_);
}

Phrase VoteWording::difference(const Contrast& contrast) const {
  Phrase phrase = contrast.place;
  phrase.say(": ").append(side(contrast.actual)).say(" where ").append(yardstick());
  return phrase.say(" has ").append(side(contrast.expected));
}

std::vector<Phrase> VoteWording::differences(std::size_t member, std::size_t width) const {
  std::vector<Phrase> phrases;
  for (const Contrast& contrast : contrasts(member, width)) phrases.push_back(difference(contrast));
  return phrases;
}

Phrase VoteWording::step(std::size_t width) const {
  const Example& example = vote_.example;
  if (!example.subject.is_sequence()) return {};
  const StepView step = example.subject.step(example.step);
  Phrase phrase(fmt::format("step {} of {}, ", example.step + 1, example.subject.step_count()));
  phrase.quote(to_string(step.verb));
  BytesView rest = step.payload;
  // A call's name stays text even if its argument is binary.
  if (const std::size_t space = rest.find(' '); step.verb == Verb::call && space < width) {
    phrase.quote(" ").quote(rest.substr(0, space));
    rest.remove_prefix(space + 1);
    width -= space + 1;
  }
  return rest.empty() ? phrase : phrase.quote(" " + excerpt(rest, {.width = width}).text);
}

}  // namespace outvote
