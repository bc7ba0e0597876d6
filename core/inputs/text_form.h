#pragma once

#include <vector>

#include "core/inputs/config.h"
#include "core/inputs/random.h"
#include "core/model/bytes.h"

// Keeping an input valid UTF-8, or valid JSON, while it is changed.

namespace outvote {

/// JSON must be portable too (core/json/portable.h).
bool has_form(BytesView text, TextForm form);

/// Puts a whole character, or nothing, in place of each run of bytes that is not UTF-8.
void mend_utf8(Bytes& text, Random& random);

/// Replaces, removes, adds or wraps one value. New values come from `text`, from `donor` or from a
/// few plain ones. It leaves alone a text that is not JSON.
void edit_json(Bytes& text, BytesView donor, Random& random);

}  // namespace outvote
