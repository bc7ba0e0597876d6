#pragma once

#include "core/inputs/abnf/grammar.h"

namespace outvote::abnf {

/// A few unlike texts that the rule matches, the shortest first. Always the same ones.
std::vector<Bytes> samples_of(const Grammar& grammar, const std::vector<Shortest>& shortest,
                              RuleId rule);

}  // namespace outvote::abnf
