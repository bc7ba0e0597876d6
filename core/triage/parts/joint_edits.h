#pragma once

#include <set>

#include "core/findings/text_pattern.h"
#include "core/inputs/parts/language.h"

namespace outvote {

// Cuts that must be made to two parts at once, since neither works alone.

/// Each is a case's parts, in full.
using PartLists = std::vector<std::vector<Case>>;

/// A step goes from a query as a level goes from its document: `$.a[0]` on `{"a":[1]}` comes to
/// `$[0]` on `[1]`. The shortest come first.
PartLists joint_cuts(const PartsLanguage& language, const std::vector<Case>& parts);

// A word that several parts hold, such as a key that a query names, can only be changed in all.

std::set<Bytes> shared_words(const std::vector<Case>& parts);

std::vector<Case> renamed(const std::vector<Case>& parts, BytesView word, BytesView name);

/// One shared word with a plainer name, in each way that there is.
PartLists plainer_names(const std::vector<Case>& parts);

/// Lets any word stand where `core` has one of `words`. To change one would only break the link
/// between the parts, so that is no longer a cure.
void free_words_in(TextPattern& pattern, BytesView core, const std::set<Bytes>& words);

}  // namespace outvote
