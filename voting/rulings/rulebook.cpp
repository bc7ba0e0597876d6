#include "voting/rulings/rulebook.h"

#include <algorithm>
#include <utility>

#include "core/model/dissent.h"
#include "voting/rulings/effects.h"
#include "voting/rulings/field_ruling.h"
#include "voting/rulings/known_symptoms.h"

namespace outvote {
namespace {

using Kind = Ruling::Kind;
using Scope = Ruling::Scope;

bool demands_answers(const Ruling& ruling) {
  // A ruling on a field leaves the rest of an answer to the vote, and so can excuse nothing else.
  if (!ruling.inputs.field.empty()) return !ruling.answers.empty() || !ruling.right.empty();
  return !ruling.answers.empty() && ruling.right.empty() && ruling.only.empty();
}

bool is_any(const Ruling& /*ruling*/) {
  return true;
}

bool refuses_class(const Ruling& ruling) {
  const auto is_refusal = [](const Answer& answer) { return answer.status == Status::error; };
  return ruling.scope == Scope::inputs && ruling.inputs.error.empty() &&
         ruling.inputs.field.empty() && demands_answers(ruling) &&
         std::ranges::all_of(ruling.answers, is_refusal);
}

Ruling ruling_by(Ruling::Source source, const Case& subject, std::vector<Answer> answers,
                 std::string reason) {
  const Kind kind = answers.size() > 1 ? Kind::allow : Kind::expect;
  return {.kind = kind,
          .subject = subject,
          .answers = std::move(answers),
          .reason = std::move(reason),
          .source = source};
}

}  // namespace

/// The rulings on one core.
class Rulebook::CoreReview {
 public:
  CoreReview(const Rulebook& rulebook, Finding& core)
      : rulebook_(rulebook),
        judge_(rulebook.judge_),
        core_(core),
        subject_(deciding_part(core.vote.example)) {
    const auto [first, end] = rulebook.by_input_.equal_range(input_key(subject_));
    for (auto entry = first; entry != end; ++entry) add(entry->second);
  }

  void add_finding_ruling(const FiledRuling& ruling, const Example* ruled) {
    if (same_input(ruling.subject, subject_)) return;
    Claim& claim = add(&ruling - rulebook_.rulings_.data());
    // A refusal says the same of every input. For a value, whoever is right there is right here.
    std::erase_if(claim.ruling.answers, [](const Answer& one) { return one.status == Status::ok; });
    for (std::size_t member = 0; ruled != nullptr && member < ruled->answers.size(); ++member) {
      const Answer& answer = ruled->answers[member];
      if (answer.status == Status::ok && meets_any(judge_, ruling.answers, answer.view())) {
        add_answer_of(member, claim.ruling);
      }
    }
  }

  /// With `only_demands`, it leaves out the classes that go by what members answer.
  void add_classes(bool only_demands) {
    const auto rules = [&] {
      const std::vector<std::string>& own = core_.description.rules;
      return own.empty() ? rulebook_.rules_of(core_.vote.example.subject) : own;
    };
    for (const std::size_t index :
         rulebook_.classes_holding(subject_, only_demands ? demands_answers : is_any, rules)) {
      const FiledRuling& ruling = rulebook_.rulings_[index];
      const ClassMatcher& matcher = rulebook_.matchers_.at(index);
      const MemberList about = matcher.with_error(core_.vote.example, named(ruling.only));
      const std::string& field = ruling.inputs.field;
      if (about.empty() || (!field.empty() && !has_field(core_.vote.example, field))) continue;
      Claim& claim = add(index);
      claim.about = about;
      const MemberList right = ruling.right.empty() ? MemberList() : named(ruling.right);
      if (field.empty()) {
        for (const std::size_t member : right) add_answer_of(member, claim.ruling);
      } else {
        claim.ruling.answers = whole_answers(ruling, right, core_, judge_);
      }
    }
  }

  /// To ask the grammar is slow, and without `advice` it is asked only if it decides.
  std::vector<const FiledRuling*> run(bool advice = true) {
    const bool was_open = core_.vote.verdict.open();
    // To abstain where one sided with the majority changes nothing, and so covers nothing.
    const auto outcome = [&] {
      return std::pair(core_.vote.verdict.kind, core_.vote.verdict.outliers);
    };
    for (const Claim& claim : claims_) {
      const auto before = outcome();
      if (was_open && change_voters(claim) && outcome() != before) {
        take_effect(claim, !core_.vote.verdict.open());
      }
    }
    const std::optional<VectorWord> vector = hear_vector();
    const bool matters =
        (advice && core_.vote.verdict.open()) || rulebook_.spec_.grammar == GrammarRole::decide;
    const bool forbidden = matters && rulebook_.spec_.grammar != GrammarRole::ignore &&
                           rulebook_.spec_.forbids && rulebook_.spec_.forbids(subject_);
    const bool decided = decide_by_person(false) || decide_by_vector(vector) ||
                         decide_by_person(true) || (forbidden && decide_by_grammar());
    if (!decided && vector && vector->contradicted) doubt_vector(core_, judge_);
    if (forbidden) heed_grammar(core_.vote.verdict, core_.vote.example);
    for (const Claim& claim : claims_) mark_known(claim);
    return std::move(effective_);
  }

  bool excuses(std::size_t member) const {
    return std::ranges::any_of(claims_, [&](const Claim& claim) {
      const Kind kind = claim.ruling.kind;
      const bool fails = failed(core_.vote.example.answers[member].status);
      return contains(claim.about, member) &&
             (kind == Kind::invalid || (kind == Kind::unsupported && !fails));
    });
  }

  bool knows(std::size_t member) const {
    return std::ranges::any_of(claims_, [&](const Claim& claim) { return knows(claim, member); });
  }

 private:
  /// A ruling that is about this core, with the answers that it holds right here.
  struct Claim {
    std::size_t index;
    Ruling ruling;
    MemberList about;
  };

  Claim& add(std::size_t index) {
    const FiledRuling& filed = rulebook_.rulings_[index];
    Claim& claim = claims_.emplace_back(Claim{index, filed, named(filed.only)});
    claim.ruling.subject = subject_;
    return claim;
  }

  /// All, if `names` is empty.
  MemberList named(const std::vector<std::string>& names) const {
    MemberList members;
    for (std::size_t member = 0; member < rulebook_.members_.size(); ++member) {
      if (names.empty() || std::ranges::count(names, rulebook_.members_[member].name) > 0) {
        members.push_back(member);
      }
    }
    return members;
  }

  void add_answer_of(std::size_t member, Ruling& ruling) const {
    const Answer& answer = core_.vote.example.answers[member];
    if (!answered(answer.status) || contains(core_.set_aside, member) ||
        meets_any(judge_, ruling.answers, answer.view())) {
      return;
    }
    ruling.answers.push_back({answer.status, answer.value});
  }

  void take_effect(const Claim& claim, bool shown) {
    const FiledRuling* filed = &rulebook_.rulings_[claim.index];
    if (shown) core_.ruling = claim.ruling;
    if (std::ranges::count(effective_, filed) > 0) return;
    effective_.push_back(filed);
    if (filed->scope != Scope::input)
      core_.classes.push_back(rulebook_.class_numbers_.at(claim.index));
  }

  static bool only_excuses(const Ruling& ruling) {
    return ruling.kind == Kind::unsupported || (!ruling.only.empty() && ruling.kind != Kind::known);
  }

  /// Returns whether the claim takes somebody out of the vote, or joins camps.
  bool change_voters(const Claim& claim) {
    const Ruling& ruling = claim.ruling;
    if (const auto lenient = rulebook_.lenient_judges_.find(claim.index);
        lenient != rulebook_.lenient_judges_.end()) {
      return vote_leniently(core_, *lenient->second);
    }
    if (!only_excuses(ruling)) return false;
    MemberList who = claim.about;
    std::erase_if(who, [&](std::size_t member) {
      const Answer& answer = core_.vote.example.answers[member];
      if (contains(core_.set_aside, member)) return true;
      if (ruling.kind == Kind::invalid) return !answered(answer.status) && !failed(answer.status);
      // Not to have a feature is no reason to crash on it.
      if (ruling.kind == Kind::unsupported) return !answered(answer.status);
      return !meets_any(judge_, ruling.answers, answer.view());
    });
    for (const std::size_t member : who) core_.rulings_for.emplace(member, ruling);
    if (!who.empty()) excuse(core_, who, judge_);
    return !who.empty();
  }

  std::optional<VectorWord> hear_vector() {
    if (!rulebook_.spec_.vector_on) return std::nullopt;
    Example example = core_.vote.example;
    std::optional<VectorWord> word = rulebook_.spec_.vector_on(example);
    if (!word) return word;
    core_.vector = word->name;
    core_.vector_answers = word->expected;
    core_.vector_failures = word->failed;
    if (core_.excused.empty()) return word;
    // Those that abstain make no majority against it.
    for (const std::size_t member : core_.excused) example.answers[member] = {Status::skip};
    return rulebook_.spec_.vector_on(example);
  }

  bool decide_by_person(bool by_class) {
    return std::ranges::any_of(claims_, [&](const Claim& claim) {
      const Ruling& ruling = claim.ruling;
      const bool has_say = !ruling.answers.empty() || ruling.kind == Kind::invalid;
      if ((ruling.scope == Scope::inputs) != by_class || only_excuses(ruling) || !has_say ||
          !decide_by(core_, ruling, judge_)) {
        return false;
      }
      take_effect(claim, true);
      // Whether it is known depends on who is wrong now.
      if (ruling.kind == Kind::known) {
        core_.ruling->kind = ruling.answers.size() > 1 ? Kind::allow : Kind::expect;
      }
      return true;
    });
  }

  bool decide_by_source(const Ruling& ruling) {
    if (!decide_by(core_, ruling, judge_)) return false;
    if (core_.vote.verdict.open() || !core_.ruling) core_.ruling = ruling;
    return true;
  }

  bool decide_by_vector(const std::optional<VectorWord>& word) {
    if (!word || word->contradicted || word->right.empty()) return false;
    if (word->failed.empty() && !core_.vote.verdict.open()) return true;
    return decide_by_source(ruling_by(Ruling::Source::vector, subject_, word->right,
                                      "The test vector " + word->name + " says so."));
  }

  /// It has no view on which error is right, so it leaves alone a vote in which nobody accepts.
  bool decide_by_grammar() {
    const auto accepts = [&](const Camp& camp) {
      return core_.vote.example.answers[camp.members.front()].status == Status::ok;
    };
    return rulebook_.spec_.grammar == GrammarRole::decide &&
           std::ranges::any_of(core_.vote.verdict.camps, accepts) &&
           decide_by_source(ruling_by(Ruling::Source::grammar, subject_, {{Status::error}},
                                      "It is outside the panel's grammar."));
  }

  bool knows(const Claim& claim, std::size_t member) const {
    const FiledRuling& ruling = rulebook_.rulings_[claim.index];
    const std::string& name = rulebook_.members_[member].name;
    return ruling.kind == Kind::known && contains(claim.about, member) &&
           (!ruling.blamed || std::ranges::count(*ruling.blamed, name) > 0) &&
           has_seen(ruling, symptom_lines(name, core_, member, judge_));
  }

  void mark_known(const Claim& claim) {
    if (claim.ruling.kind != Kind::known) return;
    const Verdict& verdict = core_.vote.verdict;
    MemberList known = verdict.outliers;
    std::erase_if(known, [&](std::size_t member) { return !knows(claim, member); });
    core_.known_for = united(core_.known_for, known);
    // A question is everybody's, so a ruling on some of them does not cover it.
    const bool covers_question =
        claim.ruling.only.empty() && (!verdict.open() || has_seen(rulebook_.rulings_[claim.index],
                                                                  {{std::string(question_line)}}));
    const bool whole = core_.known_for == verdict.outliers &&
                       (covers_question || verdict.kind == VerdictKind::outlier);
    const bool on_input = same_input(rulebook_.rulings_[claim.index].subject, subject_) &&
                          claim.ruling.scope != Scope::inputs;
    if ((!whole && known.empty()) || (!verdict.open() && !on_input)) return;
    Ruling shown = claim.ruling;
    if (const std::optional<Ruling>& deciding = core_.ruling;
        deciding && !deciding->answers.empty()) {
      shown.answers = deciding->answers;
      if (shown.reason.empty()) shown.reason = deciding->reason;
    }
    take_effect(claim, false);
    for (const std::size_t member : known) core_.rulings_for.emplace(member, shown);
    if (whole) core_.ruling = std::move(shown);
  }

  const Rulebook& rulebook_;
  const Judge& judge_;
  Finding& core_;
  Case subject_;
  std::vector<Claim> claims_;  ///< The one that goes first, first.
  std::vector<const FiledRuling*> effective_;
};

Rulebook::Rulebook(std::vector<FiledRuling> rulings, const Judge& judge,
                   std::vector<Member> members, SpecWord spec)
    : rulings_(std::move(rulings)),
      judge_(judge),
      members_(std::move(members)),
      spec_(std::move(spec)) {
  std::erase_if(rulings_, [](const Ruling& ruling) { return ruling.kind == Kind::same; });
  std::map<std::size_t, InputClass> classes;
  for (std::size_t index = 0; index < rulings_.size(); ++index) {
    const FiledRuling& ruling = rulings_[index];
    if (ruling.scope == Scope::inputs) {
      matchers_.emplace(index, ClassMatcher(ruling.inputs));
      classes.emplace(index, ruling.inputs);
    } else {
      by_input_.emplace(input_key(ruling.subject), index);
    }
    if (ruling.scope != Scope::input) class_numbers_.emplace(index, class_numbers_.size());
    if (!ruling.unordered.empty()) {
      lenient_judges_.emplace(index, judge.in_any_order(ruling.unordered));
    }
  }
  sieve_ = ClassSieve(classes);
}

std::vector<std::string> Rulebook::rules_of(const Case& subject) const {
  return spec_.rules_of ? spec_.rules_of(subject) : std::vector<std::string>();
}

std::vector<std::size_t> Rulebook::classes_holding(
    const Case& subject, bool (*is_wanted)(const Ruling&),
    const std::function<std::vector<std::string>()>& find_rules) const {
  std::vector<std::size_t> indices = sieve_.candidates(subject);
  std::vector<std::string> rules;
  bool has_rules = false;
  std::erase_if(indices, [&](std::size_t index) {
    if (!is_wanted(rulings_[index])) return true;
    const ClassMatcher& matcher = matchers_.at(index);
    if (matcher.needs_rules() && !std::exchange(has_rules, true)) rules = find_rules();
    return !matcher.holds(subject, rules);
  });
  return indices;
}

std::vector<const FiledRuling*> Rulebook::classes() const {
  std::vector<const FiledRuling*> list;
  list.reserve(class_numbers_.size());
  for (const auto& [index, number] : class_numbers_) list.push_back(&rulings_[index]);
  return list;
}

Finding Rulebook::plain_vote(Example example) const {
  const Verdict verdict = judge_.decide(example.signature);
  return {.vote = make_vote(judge_, std::move(example), verdict)};
}

Finding Rulebook::decide(Example example) const {
  Finding finding = plain_vote(std::move(example));
  CoreReview review(*this, finding);
  review.add_classes(true);
  review.run();
  return finding;
}

Finding Rulebook::decide_alone(Example example) const {
  Finding finding = plain_vote(std::move(example));
  CoreReview review(*this, finding);
  review.add_classes(false);
  review.run();
  return finding;
}

bool Rulebook::excuses(const Example& example, std::size_t member) const {
  if (rulings_.empty()) return false;
  Finding finding{.vote = {example}};
  CoreReview review(*this, finding);
  review.add_classes(false);
  return review.excuses(member);
}

bool Rulebook::tracks(const Example& example, std::size_t member) const {
  Finding finding = plain_vote(example);
  CoreReview review(*this, finding);
  review.add_classes(false);
  review.run(false);
  const Verdict& verdict = finding.vote.verdict;
  return contains(finding.excused, member) || (verdict.ruled() && !verdict.blames(member)) ||
         review.knows(member);
}

std::vector<const FiledRuling*> Rulebook::rule(Finding& core,
                                               const std::vector<FindingRuling>& on_finding) const {
  // An unconfirmed finding is a signature on an unreduced input, which any number of bugs share.
  const bool examined = core.confirmation.stability != Stability::unconfirmed;
  CoreReview review(*this, core);
  for (const auto& [ruling, ruled] : on_finding) {
    if (examined) review.add_finding_ruling(*ruling, ruled);
  }
  review.add_classes(!examined);
  return review.run();
}

std::vector<std::size_t> Rulebook::classes_of(const Case& subject) const {
  std::vector<std::size_t> classes =
      classes_holding(subject, is_any, [&] { return rules_of(subject); });
  std::ranges::reverse(classes);
  if (spec_.grammar != GrammarRole::ignore && spec_.forbids && spec_.forbids(subject)) {
    classes.push_back(rulings_.size());
  }
  return classes;
}

bool Rulebook::refuses_any_class() const {
  return std::ranges::any_of(rulings_, refuses_class);
}

const FiledRuling* Rulebook::class_that_refuses(const Case& subject) const {
  const std::vector<std::size_t> classes =
      classes_holding(subject, refuses_class, [&] { return rules_of(subject); });
  return classes.empty() ? nullptr : &rulings_[classes.front()];
}

}  // namespace outvote
