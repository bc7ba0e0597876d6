#pragma once

#include "core/model/finding.h"

// What one decision does to the vote on one core. The rulebook chooses which apply.

namespace outvote {

/// Takes `who` out of the vote, and lets the others decide.
void excuse(Finding& core, const MemberList& who, const Judge& judge);

/// Votes again under `lenient`, a judge to whom more answers are the same. Returns false, and
/// changes nothing, if that brings no two camps together.
bool vote_leniently(Finding& core, const Judge& lenient);

/// Blames all who do not give one of the ruling's answers, or nobody if it holds the input invalid.
/// Returns false, and changes nothing, if masked secrets leave no way to tell.
bool decide_by(Finding& core, const Ruling& ruling, const Judge& judge);

/// Leaves it to the editor whether the majority or a test vector is right. Failures stay charged.
void doubt_vector(Finding& core, const Judge& judge);

/// Marks the input as outside the grammar. Blame for refusing it is then weak.
void heed_grammar(Verdict& verdict, const Example& example);

}  // namespace outvote
