#pragma once

#include <optional>
#include <vector>

#include "core/model/finding.h"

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

}  // namespace outvote
