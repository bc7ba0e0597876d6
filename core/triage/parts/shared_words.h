#pragma once

#include <set>

#include "core/findings/text_pattern.h"
#include "core/triage/parts/joint_cuts.h"

// A word that several parts hold, such as a key that a query names, can only be changed in all.

namespace outvote {

std::set<Bytes> shared_words(const std::vector<Case>& parts);

std::vector<Case> renamed(const std::vector<Case>& parts, BytesView word, BytesView name);

/// One shared word with a plainer name, in each way that there is.
PartLists plainer_names(const std::vector<Case>& parts);

/// Lets any word stand where `core` has one of `words`. To change one would only break the link
/// between the parts, so that is no longer a cure.
void free_words_in(TextPattern& pattern, BytesView core, const std::set<Bytes>& words);

}  // namespace outvote
