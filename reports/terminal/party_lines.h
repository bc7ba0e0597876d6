#pragma once

#include <string>

#include "reports/terminal/screen.h"
#include "reports/wording/vote_wording.h"

namespace outvote {

// How a terminal shows one party of a vote.

Tone tone_of(const Party& party, const Verdict& verdict);

/// In about `room` columns. Never puts one member's words in the mouths of its whole party.
std::string party_reply(const Party& party, const VoteWording& wording, std::size_t room);

/// As `party_reply`, but a structured value that does not fit gives way to the fields in which the
/// camps differ: "has /gas 10, /pc 4".
std::string brief_reply(const Party& party, const VoteWording& wording, std::size_t room);

/// "must return 1", in about `room` columns. There must be an unmet ruling.
std::string ruled_reply(const VoteWording& wording, std::size_t room);

}  // namespace outvote
