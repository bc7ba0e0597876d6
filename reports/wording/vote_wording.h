#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "reports/text/phrase.h"

namespace outvote {

/// Members that a report shows with one answer: that of the first.
struct Party {
  MemberList members;
  std::optional<std::size_t> camp;  ///< Nothing if they cast no vote.

  std::size_t speaker() const { return members.front(); }
};

/// Each camp, most votes first; then each that failed or is set aside; then those that skipped;
/// then the absent.
std::vector<Party> parties(const Vote& vote);

/// Whether the speaker's answer is, byte for byte, that of the whole party.
bool is_unanimous(const Party& party, const Vote& vote);

/// The member whose answer the vote's differences are measured from. Nothing if nobody answered.
std::optional<std::size_t> baseline(const Vote& vote);

/// "2", "3.33".
std::string vote_count(double votes);

/// Votes per camp, the winner's first: "9-2", "2.5-1-0.5".
std::string tally(const Verdict& verdict);

/// "the majority", "the reference", "the ruling", or "the rest" if no answer was outvoted.
std::string_view authority(const Verdict& verdict);

/// "returned", "refused it", "crashed while compiling".
std::string verb(const Answer& answer);

/// What every format says about one vote. Must not outlive its arguments.
class VoteWording {
 public:
  /// `ruling`, if there is one, is what gave the verdict.
  VoteWording(const Vote& vote, std::span<const Member> members, const Ruling* ruling = nullptr)
      : vote_(vote), members_(members), ruling_(ruling) {}

  const Vote& vote() const { return vote_; }
  std::span<const Member> members() const { return members_; }

  /// The answer that a ruling asks for, if no camp gives it. Else null.
  const Answer* unmet_ruling() const;

  /// The answer held to be right: the winning camp's or the ruled one. Null if there is none.
  const Answer* expected() const;

  /// The grounds for blaming them, in brief: "strong, 9-2", or "crash" if no vote is needed.
  std::string grounds(const MemberList& blamed) const;

  /// Sentences on how firm the verdict is, and why.
  Phrase firmness() const;

  /// Why a crash or a timeout among `blamed` is charged. Empty if there is none.
  Phrase failure_rule(const MemberList& blamed) const;

  /// What the camps disagree on, as a question to the spec's editor about `subject`.
  Phrase question(const Phrase& subject) const;

  /// That its answer is the right one, as a choice for whoever rules: "It must be refused".
  Phrase proposal(std::size_t member, std::size_t width) const;

  struct Reply {
    Phrase phrase;  ///< "returned [1]", "refused it: bad number", "crashed: killed by SIGSEGV".
    bool cut;
  };
  /// In about `width` columns. A long value is cut around its difference from `other`'s, which by
  /// default is the baseline's, or for the baseline itself the first dissenter's.
  Reply reply(std::size_t member, std::size_t width,
              std::optional<std::size_t> other = std::nullopt) const;

  /// One place where an answer departs from the expected one, or else from the baseline's.
  struct Contrast {
    Phrase place;
    std::string actual;  ///< An excerpt; empty if that side has nothing there.
    std::string expected;
  };
  /// Leaves out what the statuses already say. Each value takes at most `width` columns.
  std::vector<Contrast> contrasts(std::size_t member, std::size_t width) const;

  /// Whose answer the contrasts are with: "the majority", "the ruling" or a name.
  Phrase yardstick() const;

  /// "at /k: 1 where the majority has 10".
  Phrase difference(const Contrast& contrast) const;

  /// The contrasts, each as a phrase.
  std::vector<Phrase> differences(std::size_t member, std::size_t width) const;

  /// "step 3 of 5, call set 1". Empty for an ordinary case.
  Phrase step(std::size_t width) const;

 private:
  bool all_killed(const MemberList& blamed) const;
  const Answer& answer(std::size_t member) const { return vote_.example.answers[member]; }
  std::size_t focus(std::size_t member, std::optional<std::size_t> other) const;

  const Vote& vote_;
  std::span<const Member> members_;
  const Ruling* ruling_;
};

}  // namespace outvote
