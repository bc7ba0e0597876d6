#pragma once

#include <optional>

#include "core/model/answer.h"
#include "core/model/case.h"
#include "transports/presets/jam/messages.h"

// How the protocol's requests are written as steps, and its replies as answers.
//
// A target may close the connection on a malformed message, so one must never be sent: it would
// count as a crash. Whether a block is well formed depends on the version of JAM. Instead, a step
// carries a checksum, and one whose bytes were mutated or reduced is skipped.

namespace outvote::jam {

/// `call initialize`, for targets of that version of JAM. With `offers_ancestry` it is `call
/// start`, which a target that lacks that feature gets too, but without the ancestors.
Step initialize_step(Version jam, BytesView body, bool offers_ancestry = false);

/// `run`.
Step import_step(BytesView block);

/// What a step stands for. `body` points into it.
struct Request {
  Tag tag;
  BytesView body;
  Version jam{};                 ///< For Initialize.
  bool offers_ancestry = false;  ///< Likewise.
};

/// Nothing if it is no request, or its checksum is wrong.
std::optional<Request> request_of(StepView step);

/// Nothing if `reply`, which has its tag, is malformed or is no reply to `request`.
std::optional<Answer> answer_of(Tag request, BytesView reply);

/// `call get_state`.
Step get_state_step(BytesView header);

}  // namespace outvote::jam
