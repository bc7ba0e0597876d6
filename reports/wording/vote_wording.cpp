#include "reports/wording/vote_wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/crash.h"
#include "reports/text/excerpt.h"
#include "reports/text/lists.h"

namespace outvote {
namespace {

Phrase place(const Difference& difference, std::size_t width) {
  switch (difference.kind) {
    case Difference::Kind::status:
      return Phrase("class of error");
    case Difference::Kind::line:
      return Phrase("line " + difference.where);
    case Difference::Kind::byte:
      return Phrase("from byte " + difference.where);
    case Difference::Kind::entry:
      return Phrase().quote(printable(difference.where));
    case Difference::Kind::field:
      break;
  }
  if (difference.where.empty()) return Phrase("as compared");
  return Phrase("at ").quote(excerpt(difference.where, {.width = width}).text);
}

Phrase side(const std::string& value) {
  return value.empty() ? Phrase("nothing") : Phrase().quote(value);
}

}  // namespace

std::vector<Party> parties(const Vote& vote) {
  std::vector<Party> all;
  all.reserve(vote.verdict.camps.size());
  for (std::size_t camp = 0; camp < vote.verdict.camps.size(); ++camp) {
    all.push_back({vote.verdict.camps[camp].members, camp});
  }
  Party skipped;
  Party absent;
  for (std::size_t member = 0; member < vote.example.answers.size(); ++member) {
    const Status status = vote.example.answers[member].status;
    const auto holds = [&](const Camp& camp) {
      return std::ranges::count(camp.members, member) > 0;
    };
    const bool set_aside = answered(status) && std::ranges::none_of(vote.verdict.camps, holds);
    if (failed(status) || set_aside) all.push_back({{member}, std::nullopt});
    if (status == Status::skip) skipped.members.push_back(member);
    if (status == Status::absent) absent.members.push_back(member);
  }
  if (!skipped.members.empty()) all.push_back(skipped);
  if (!absent.members.empty()) all.push_back(absent);
  return all;
}

bool is_unanimous(const Party& party, const Vote& vote) {
  const std::vector<Answer>& answers = vote.example.answers;
  return std::all_of(party.members.begin(), party.members.end(), [&](std::size_t member) {
    return answers[member].value == answers[party.speaker()].value;
  });
}

std::optional<std::size_t> baseline(const Vote& vote) {
  if (vote.verdict.camps.empty()) return std::nullopt;
  return vote.verdict.camps[vote.verdict.winner.value_or(0)].members.front();
}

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

const Answer* VoteWording::unmet_ruling() const {
  const bool unmet = ruling_ != nullptr && !ruling_->answers.empty() && !vote_.verdict.winner &&
                     vote_.verdict.open();
  return unmet ? ruling_->answers.data() : nullptr;
}

const Answer* VoteWording::expected() const {
  const std::optional<std::size_t> base = baseline(vote_);
  return vote_.verdict.winner && base ? &answer(*base) : unmet_ruling();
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
    // The values of an entry are cut to size already.
    const ExcerptOptions options{
        .width = difference.kind == Difference::Kind::entry ? SIZE_MAX : width,
        .focus =
            first_difference(difference.actual.value_or(""), difference.expected.value_or(""))};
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
  if (const std::string& origin = example.subject.steps[example.step].origin; !origin.empty())
    return phrase.quote(printable(origin));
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
