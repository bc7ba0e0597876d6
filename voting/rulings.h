#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "core/model/review.h"

namespace outvote {

/// As `Judge::same`, where one of the two may have been stored, and so have its secrets masked.
bool same_but_for_masks(const Judge& judge, AnswerView a, AnswerView b);

/// Whether `actual` is the answer `expected` under the judge's comparison. An expected error with
/// no text stands for any refusal.
bool meets(const Judge& judge, const Answer& expected, AnswerView actual);
bool meets_any(const Judge& judge, std::span<const Answer> expected, AnswerView actual);

/// Whether two cases put the same requests, however their files are written.
bool same_input(const Case& a, const Case& b);

/// The requests that `example`'s answers follow: a sequence is cut after the step that decided it.
/// This is the subject of a ruling on it, for a ruling on a sequence is about its last step.
Case deciding_part(const Example& example);

/// The id for a ruling that was made on an input, and not on a finding.
std::string id_of_input(const Case& subject);

/// The answers that a finding holds to be right: its ruling's, or else the winning camp's. None if
/// that is an open question.
std::vector<Answer> right_answers(const Finding& finding);

/// A ruling with the circumstances that it was made in. One of kind `known` may name the right
/// answers too, and then blames by them.
struct FiledRuling : Ruling {
  /// For `known`: whose fault is known. It covers no vote that blames anybody else. Nothing covers
  /// every vote on the input.
  std::optional<std::vector<std::string>> blamed;
  std::uint32_t tries = 1;  ///< How often the input must be run for a flaky fault to show.
};

/// Puts people's decisions in the place of votes. Immutable, so threads may share it; `judge` must
/// outlive it.
class Rulebook {
 public:
  /// No two of `rulings` may be on the same input.
  Rulebook(std::vector<FiledRuling> rulings, const Judge& judge, std::vector<Member> members)
      : rulings_(std::move(rulings)), judge_(judge), members_(std::move(members)) {}

  const std::vector<FiledRuling>& rulings() const { return rulings_; }

  /// The vote on `example`, as a finding with no id, under the ruling on its input if there is one.
  Finding decide(Example example) const;

  /// Applies the rulings to a run's findings, and appends a finding for each ruled input on which
  /// somebody is wrong and that no finding shows. Returns the `known` rulings that are stale.
  ///
  /// A ruling applies to the core with the same input. Failing that, it applies to a core that is
  /// or was known by the id that it names, but only if the answers in `ruled` to its own input
  /// divide the panel just as that core does; the core is then shown by the ruled input.
  ///
  /// If it names the id of that core's finding, it covers the finding with all its variants.
  /// Otherwise the core leaves the finding, and the ruling reaches no other.
  std::vector<Ruling> review(std::span<const RuledInput> ruled,
                             std::vector<Finding>& findings) const;

 private:
  bool covers(const FiledRuling& ruling, const Verdict& verdict) const;
  void apply(const FiledRuling& ruling, Finding& finding) const;
  bool apply_to_findings(const FiledRuling& ruling, const RuledInput* ruled,
                         std::vector<Finding>& findings) const;
  /// Applies it to the core at `core` of the finding at `index`, which `shown` then stands for.
  void apply_to_core(const FiledRuling& ruling, const Example* shown, std::size_t index,
                     std::size_t core, std::vector<Finding>& findings) const;
  bool is_stale(const FiledRuling& ruling, const Vote& vote) const;

  std::vector<FiledRuling> rulings_;
  const Judge& judge_;
  std::vector<Member> members_;
};

}  // namespace outvote
