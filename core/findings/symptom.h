#pragma once

#include "core/model/dissent.h"
#include "core/model/record.h"

namespace outvote {

/// A message without what varies from input to input: numbers, positions, quoted text and words of
/// the input. `Illegal character '!' (at line 1, column 5)` gives `Illegal character`.
std::string gist_of(BytesView message, BytesView input);

/// The symptom of `pair.member`, as not outvoted. Its reason depends on how the two differ:
/// - For a refusal, on either side, it is the gist of the message.
/// - For a crash, it is how it died, the gist of its last words, and its top frame.
/// - For two values, it is a list of the fields that differ, as `/gas`, or else of the kinds of
///   token that the member's has and the other lacks, and the reverse, as `+<em -*`.
Symptom symptom_of(const Judge& judge, BytesView input, std::span<const AnswerView> answers,
                   Pair pair);
Symptom symptom_of(const Judge& judge, const Example& example, Pair pair);

/// Whether `later`, which a changed input gave, is still the same symptom. Two values may come to
/// differ in fewer ways. Where `tokens_vary`, as the results of a program do, tokens do not count.
bool persists(const Symptom& first, const Symptom& later, bool tokens_vary = false);

/// Whether they are the same but for kinds of data, such as a sign or a blank more.
bool has_same_words(const Symptom& first, const Symptom& later);

/// Whether a value that only lacked words now has some too many as well, or the other way round.
bool gains_a_side(const Symptom& first, const Symptom& later);

/// Of two differences between values: whether they name fields or tags, and none in common, or one
/// only lacks some of the input while the other has words that are not in it.
bool is_elsewhere(const Symptom& first, const Symptom& later);

/// Whether both gave a value.
bool is_about_values(const Symptom& symptom);

/// Its reason, less the tokens, which depend on what stands around a fault.
std::string lasting_reason(const Symptom& symptom);

/// As a person reads it. May be empty.
std::string reason_text(const Symptom& symptom);

/// The camp that the others are held against: the winner, or else the one with the most votes.
/// Names break a tie, so that the order of the panel does not. Empty if nobody answered.
MemberList leading_camp(const Verdict& verdict, std::span<const Member> members);

/// Knows which messages tell one bug from another. If a parser says "invalid input" of nine
/// refusals in ten, that tells nothing; if it says "index out of range" of one in a hundred, that
/// does. A value.
class Reasons {
 public:
  Reasons(std::vector<Member> members, const Refusals& refusals);

  void add(const Refusals& more);
  const Refusals& counts() const { return refusals_; }

  /// Of some that refuse, the one whose messages say most, since it has the most different ones.
  std::size_t clearest(const MemberList& refusers) const;

  /// The symptom of each member that is outside the verdict's leading camp.
  std::vector<Symptom> symptoms_in(const Judge& judge, const Example& example,
                                   const Verdict& verdict) const;

  /// The symptom that speaks for a core, whose vote is `verdict`: that of `member`, or for a
  /// question that of the first who dissents. Nothing if it has none.
  std::optional<Symptom> symptom_on(const Judge& judge, const Example& example,
                                    const Verdict& verdict,
                                    std::optional<std::size_t> member) const;

  /// Two cores of one party that have one of these in common are likely to have one cause. They
  /// are the reason of that symptom, and whatever else others refuse the core with but seldom say.
  std::vector<std::string> telling(const Judge& judge, const Example& example,
                                   const Verdict& verdict, std::optional<std::size_t> member) const;

  /// A crash's reason is telling if it names a line of source code. A refusal's is if its speaker
  /// gives it seldom; that is more seldom unless it is the clearest of the others.
  bool is_telling(const Symptom& symptom, bool is_clearest = true) const;

  /// Whether it is telling, and no wrong refusal. Several faults can end in one such message, as in
  /// "unexpected token", so triage must still tell them apart by experiment.
  bool names_the_fault(const Symptom& symptom) const;

 private:
  std::vector<Member> members_;
  Refusals refusals_;
  std::vector<std::size_t> kinds_;     ///< By member: how many different reasons it has given.
  std::vector<std::uint64_t> totals_;  ///< By member: the sum of their counts.
};

}  // namespace outvote
