#include "reports/wording/ruling_wording.h"

#include <fmt/core.h>

#include "reports/text/excerpt.h"
#include "reports/text/lists.h"

namespace outvote {
namespace {

using Kind = Ruling::Kind;

constexpr std::size_t most_listed = 6;

Phrase outcome(const Answer& answer) {
  if (answer.status != Status::ok) return Phrase("be refused");
  return Phrase("give ").quote(excerpt(answer.value, {.width = 2 * mention_width}).text);
}

/// "must be refused", "may give 1 or be refused".
Phrase ruled_outcomes(const Ruling& ruling) {
  Phrase phrase(ruling.answers.size() > 1 || !ruling.only.empty() ? "may " : "must ");
  for (const Answer& answer : ruling.answers) {
    phrase.say(&answer == ruling.answers.data() ? "" : " or ").append(outcome(answer));
  }
  return phrase;
}

Phrase for_whom(const Ruling& ruling) {
  return ruling.only.empty() ? Phrase()
                             : Phrase(" for ").append(word_list(ruling.only, most_listed));
}

Phrase not_claimed(const Ruling& ruling) {
  return word_list(ruling.only, most_listed)
      .say(ruling.only.size() == 1 ? " does not claim the feature, and abstains"
                                   : " do not claim the feature, and abstain");
}

Phrase free_order(const Ruling& ruling) {
  if (ruling.unordered == std::vector<std::string>{""})
    return Phrase("the order of the result is free");
  return Phrase("the order at ").append(word_list(ruling.unordered, most_listed)).say(" is free");
}

Phrase class_name(const Ruling& ruling) {
  if (ruling.scope == Ruling::Scope::finding) {
    const std::string trigger = shortened(printable(ruling.trigger), 2 * mention_width);
    return Phrase("Finding " + ruling.finding + ", on ")
        .append(ruling.trigger.empty() ? input_mention(ruling.subject) : Phrase().quote(trigger));
  }
  const InputClass& inputs = ruling.inputs;
  Phrase phrase("Inputs");
  const std::string that = inputs.part.empty() ? " that " : " whose " + inputs.part + " ";
  const bool is_one = !inputs.part.empty();
  if (!inputs.matches.empty())
    phrase.say(that + (is_one ? "matches " : "match ")).quote(inputs.matches);
  if (!inputs.uses.empty()) {
    phrase.say((inputs.matches.empty() ? that : " and ") + (is_one ? "uses " : "use "))
        .quote(inputs.uses);
  }
  if (!inputs.error.empty()) phrase.say(" on which an error matches ").quote(inputs.error);
  if (!inputs.field.empty()) phrase.say(", for the field ").quote(inputs.field);
  return phrase;
}

}  // namespace

Phrase input_mention(const Case& subject) {
  if (subject.input.empty()) return Phrase("the empty input");
  const Excerpt shown = case_excerpt(subject.input, {.width = mention_width});
  return shown.cut || subject.is_sequence() ? Phrase("this input") : Phrase().quote(shown.text);
}

Phrase decision(const Ruling& ruling) {
  const Phrase subject = input_mention(ruling.subject);
  const bool known = ruling.kind == Kind::known;
  const std::string remark = "It is known, and no longer fails a run.";
  if (known && ruling.answers.empty()) return Phrase(remark);
  if (ruling.kind == Kind::invalid) {
    Phrase phrase = Phrase("The spec does not cover ").append(subject).append(for_whom(ruling));
    return phrase.say(", so nobody is blamed.");
  }
  if (ruling.kind == Kind::unsupported) {
    return Phrase("On ").append(subject).say(", ").append(not_claimed(ruling)).say(".");
  }
  if (ruling.answers.empty()) {
    return Phrase("By the spec, on ").append(subject).say(" ").append(free_order(ruling)).say(".");
  }
  Phrase phrase(ruling.source == Ruling::Source::vector    ? "By a test vector, "
                : ruling.source == Ruling::Source::grammar ? "By the grammar, "
                                                           : "By the spec, ");
  phrase.append(subject).say(" ").append(ruled_outcomes(ruling)).append(for_whom(ruling));
  return phrase.say(known ? ". " + remark : ".");
}

Phrase class_decision(const Ruling& ruling) {
  Phrase phrase = class_name(ruling).say(": ");
  if (ruling.kind == Kind::unsupported) return phrase.append(not_claimed(ruling)).say(".");
  if (ruling.kind == Kind::known) {
    phrase.say("known");
  } else if (ruling.kind == Kind::invalid) {
    phrase.say("outside the spec");
  } else if (!ruling.right.empty()) {
    phrase.append(word_list(ruling.right, most_listed));
    phrase.say(ruling.right.size() == 1 ? " is right" : " are right");
  } else {
    phrase.append(ruling.answers.empty() ? free_order(ruling) : ruled_outcomes(ruling));
  }
  return phrase.append(for_whom(ruling)).say(".");
}

std::string coverage_text(const ClassCoverage& coverage) {
  if (coverage.findings.empty()) return "nothing";
  return counted(coverage.findings.size(), "finding") + " and " + counted(coverage.cases, "case");
}

Phrase new_variants_note(const ClassCoverage& coverage) {
  if (coverage.new_cores.empty()) return {};
  Phrase phrase(fmt::format("The ruling {} now also covers {}: ", coverage.ruling.finding,
                            counted(coverage.new_cores.size(), "new variant")));
  phrase.append(word_list(coverage.new_cores, most_listed)).say(". Check with ");
  return phrase.quote("outvote show").say(" that it is meant to.");
}

}  // namespace outvote
