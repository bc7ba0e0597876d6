#pragma once

#include <span>
#include <vector>

#include "core/model/judge.h"
#include "oracle/check/check.h"

namespace outvote {

// Each probe adds remarks to candidates. None knows the spec: `samples`, which must not be empty,
// are the panel's own first inputs, and all else is derived from them.

/// Starts it and has it answer the samples. Leaves it without an instance if it cannot do either.
void probe_protocol(Candidate& candidate, std::span<const Case> samples);

/// Asks the samples again, in other orders and in other processes.
void probe_steadiness(Candidate& candidate, std::span<const Case> samples, const Judge& judge);

/// Sends an empty input, and a large one made of `accepted` over and over: repeating a refused one,
/// such as a lone bracket, would test the implementation's stack. `expected` says whether a
/// campaign could send such bytes.
void probe_sizes(Candidate& candidate, BytesView accepted, bool expected);

/// A place in an accepted sample at which awkward bytes are inserted.
struct Spot {
  Bytes head;
  Bytes tail;

  Bytes with(BytesView inserted) const { return head + Bytes(inserted) + tail; }
};

/// One candidate's answers at one spot. Each pair differs in just the inserted character.
struct SpotAnswers {
  struct Pair {
    Answer first;
    Answer second;
  };

  Answer head;     ///< To the head alone.
  Answer control;  ///< With another control character in place of NUL.
  Pair after_nul;
  Pair invalid_utf8;
  Pair valid_utf8;
};

/// At least one. The first is at the end of its sample.
std::vector<Spot> choose_spots(std::span<const Case> samples, std::span<const Candidate> panel);

/// Gives the answers at each spot; none if the candidate failed on one.
std::vector<SpotAnswers> probe_bytes(Candidate& candidate, std::span<const Spot> spots,
                                     bool expected);

/// Looks for candidates that never see some bytes. `answers` holds a `probe_bytes` for each.
void compare_bytes(std::span<Candidate> panel, std::span<const Spot> spots,
                   std::span<const std::vector<SpotAnswers>> answers, const Judge& judge);

}  // namespace outvote
