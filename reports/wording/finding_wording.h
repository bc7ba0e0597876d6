#pragma once

// reports/wording holds the sentences that the formats share, so that the terminal, Markdown and
// HTML say the same. They are Phrases or plain text, never markup.
//
// Say parser a accepts an input that nine refuse. The headline is "a accepts `01`, which others
// refuse: `leading zero`" (title.h), and its grounds are "strong, 9-1".
// - vote_wording.h words one vote: who answered what, and (vote_grounds.cpp) how firm the verdict
//   is.
// - This header words a finding: its vote, its count of cases, its trigger and its variants.
// - ruling_wording.h, register_wording.h and gate_wording.h word a ruling, a finding's history and
//   the gate's result.
// - run_wording.h words a run and its ranking, and picks the findings for each list.
// - observations.h words what else a run shows, such as unused rules or where the time went.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "core/model/register.h"
#include "core/model/scorecard.h"
#include "core/model/topic.h"
#include "reports/text/excerpt.h"
#include "reports/text/phrase.h"
#include "reports/wording/ruling_wording.h"
#include "reports/wording/vote_wording.h"

namespace outvote {

/// The input in up to `lines` lines. In a short one a line end is likely to be the point, so there
/// it is spelled out.
Excerpt input_excerpt(const Case& subject, std::size_t lines);

/// What every format says about one finding. Must not outlive its arguments.
class FindingWording {
 public:
  FindingWording(const Finding& finding, const Scorecard& scorecard);

  const VoteWording& vote() const { return vote_; }

  /// Its implementation and what that does wrong; or else the question, or the decision.
  Phrase headline() const;

  /// The headline without the name. It must have an implementation.
  Phrase fault() const;

  /// What the headline rests on, in brief: "strong, 9-2", "flaky, 7 of 25 runs", "split 3-2".
  std::string grounds(const MemberList& blamed) const;

  /// One word to file it under, on the page about `blamed`: "strong", "weak", "crash", or a topic.
  std::string_view kind(const MemberList& blamed) const;

  /// Sentences on how firm the verdict on `blamed` is, and why.
  Phrase firmness(const MemberList& blamed) const;

  /// Its input on one line or, if that is too long, the start of its listing.
  std::string preview(std::size_t width) const;

  /// What sets it apart, each in a word or two: "new", "back again", "known", "flaky".
  std::vector<std::string_view> states() const;

  /// "17 cases", "about 1,200 cases" or "met in triage".
  std::string count() const;

  /// What became of it when it was run again.
  Phrase confirmation() const;

  /// How often it was seen, how it stands to earlier runs, and whether it is fully reduced.
  Phrase history() const;

  /// Sentences on a regression, a test vector, and rulings that cover only some members.
  std::vector<Phrase> remarks() const;

  /// What the register says of it, as items of a list.
  std::vector<Phrase> life() const;

  /// The grammar rules or shapes that set its input apart. Empty if no generator named any.
  Phrase rules() const;

 private:
  /// Its entry in the register, if only earlier runs have it. Else null.
  const RegisterEntry* past_entry() const;
  bool is_half_reduced() const;
  bool at_odds_with_itself(const MemberList& blamed) const;

  const Finding& finding_;
  const Scorecard& scorecard_;
  VoteWording vote_;
};

// What every format says about the experiments behind a finding. Each gives nothing if the finding
// has nothing of the kind. `width` is about how many columns one input or answer may take.

/// Its trigger in printable lines, if that says more than its input does.
std::string trigger_text(const Finding& finding);

/// "All agree on `1`: they return `1`."
Phrase near_miss_note(const Finding& finding, std::size_t width);

/// Who casts no vote on its input, and why.
Phrase set_aside_note(const Finding& finding, std::span<const Member> members);

/// "`json/decoder.py:120`, in `scan`".
Phrase suspect_text(const Suspect& suspect);

/// Its printable lines, each after its number, with a mark on its own.
std::string suspect_source(const Suspect& suspect);

/// Why a variant is in its finding: "the same reason".
std::string_view variant_evidence(const Finding& variant);

/// The answers to a variant in brief: "a refused it; b and c returned `1`".
Phrase variant_answers(const Finding& variant, std::span<const Member> members, std::size_t width);

}  // namespace outvote
