#pragma once

#include "oracle/rulings/stored_findings.h"

namespace outvote {

/// Gives a ruling of kind `known` the right answers of the ruling that it replaces, and the
/// symptoms that its author can have seen. For an input or a finding these are in `seen`, which is
/// null if the panel could not be asked. For a class they are in the latest run of `store`, which
/// may be null, and in the test vectors. Throws an Error if a class shows none.
void complete_known_ruling(FiledRuling& ruling, const StoredFinding* seen, Spec& spec,
                           Store* store);

}  // namespace outvote
