#pragma once

// voting/rulings applies what is known of the spec to votes: a person's rulings, test vectors and
// the grammar. Reading and writing the file of rulings is left to oracle/.
//
// Say four of five parsers accept `01`, so the vote blames the fifth. A person rules that it must
// be refused. When the run is scored again, the finding blames the four, and no case is run again.
// - ruling.h has the ruling as it is filed, and tells whether an input or an answer is the one
//   meant.
// - The Rulebook, below, chooses the rulings that apply to one core. input_class.h matches those
//   that are about a class of inputs.
// - effects.h changes the vote as each kind of ruling says, and known_symptoms.h tells whether a
//   fault is the one that was ruled known.
// - review.h does that for every core of a run, and splits a finding whose cores come under
//   different rulings. variants.h takes a finding apart into its cores, and joins them again.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "voting/policy.h"
#include "voting/rulings/input_class.h"
#include "voting/rulings/ruling.h"

namespace outvote {

/// What a test vector says of the answers to its input.
struct VectorWord {
  std::string name;
  std::vector<Answer> expected;  ///< As the vector has them. None if any value will do.
  /// The answers that it shows to be right. None if it leaves open what the members differ on.
  std::vector<Answer> right;
  MemberList failed;
  bool contradicted = false;  ///< A clear majority fails it with one answer.
};

/// What the panel knows of the spec, beside its rulings. Any function may be empty.
struct SpecWord {
  GrammarRole grammar = GrammarRole::ignore;
  std::function<bool(const Case&)> forbids;
  std::function<std::optional<VectorWord>(const Example&)> vector_on;
  std::function<std::vector<std::string>(const Case&)> rules_of;
};

/// Puts what the spec says in the place of votes. Immutable; `judge` must outlive it.
///
/// Take a 3-2 vote in which one of the two does not claim the feature. That one abstains first,
/// which leaves 3-1. Then the first of these that has a say decides who is right: a ruling on this
/// very input, one on its finding, a test vector, a ruling on a class (the latest first), and the
/// grammar. If none has, the vote stands. Last, rulings of kind `known` mark whose blame is
/// tracked.
class Rulebook {
 public:
  /// No two of `rulings` may have the same scope. It leaves out those of kind `same`, which
  /// change no vote.
  Rulebook(std::vector<FiledRuling> rulings, const Judge& judge, std::vector<Member> members,
           SpecWord spec = {});

  const std::vector<FiledRuling>& rulings() const { return rulings_; }
  const Judge& judge() const { return judge_; }
  const std::vector<Member>& members() const { return members_; }

  /// The rulings that are about more than one input. `Finding::classes` holds indices into this.
  std::vector<const FiledRuling*> classes() const;

  /// The vote on an input that may hold any number of causes, as a finding with no id. Of the
  /// classes, only one that names the answers applies: any other might excuse a neighbour.
  Finding decide(Example example) const;

  /// As `decide`, for an input that is about one thing, so that every class applies.
  Finding decide_alone(Example example) const;

  /// Whether a ruling says that the member's answer to that input does not count, whatever the
  /// others answer: the input is invalid, or it does not claim the feature and has not failed.
  bool excuses(const Example& example, std::size_t member) const;

  /// Whether a ruling holds the member's answer to be right, or its fault there to be known.
  bool tracks(const Example& example, std::size_t member) const;

  /// A ruling on a finding, with the panel's answers to its input. Those may be null.
  using FindingRuling = std::pair<const FiledRuling*, const Example*>;

  /// Rules on a core that has no variants, and that `on_finding` are about. Returns the rulings
  /// that had an effect.
  std::vector<const FiledRuling*> rule(Finding& core,
                                       const std::vector<FindingRuling>& on_finding) const;

  /// The ruling on a class that forbids accepting this input, whatever the answers are, or null.
  const FiledRuling* class_that_refuses(const Case& subject) const;
  bool refuses_any_class() const;

  /// As `TriageSettings::classes_of`.
  std::vector<std::size_t> classes_of(const Case& subject) const;

 private:
  class CoreReview;

  Finding plain_vote(Example example) const;
  std::vector<std::string> rules_of(const Case& subject) const;
  /// Indices into `rulings_`, the latest first. Finding an input's rules is slow, and is put off
  /// until a class needs them.
  std::vector<std::size_t> classes_holding(
      const Case& subject, bool (*is_wanted)(const Ruling&),
      const std::function<std::vector<std::string>()>& find_rules) const;

  std::vector<FiledRuling> rulings_;
  const Judge& judge_;
  std::vector<Member> members_;
  SpecWord spec_;
  std::multimap<std::uint64_t, std::size_t> by_input_;
  ClassSieve sieve_{{}};
  /// By index into `rulings_`.
  std::map<std::size_t, ClassMatcher> matchers_;
  std::map<std::size_t, std::shared_ptr<const Judge>> lenient_judges_;
  std::map<std::size_t, std::size_t> class_numbers_;
};

}  // namespace outvote
