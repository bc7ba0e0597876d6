#pragma once

#include <vector>

#include "core/model/example.h"
#include "core/model/finding.h"

// Masks the secrets in what implementations said, once it has been judged and before it is shown.

namespace outvote {

void hide_secrets_in(Answer& answer, BytesView input);
void hide_secrets_in(std::vector<Difference>& differences, BytesView input);
void hide_secrets_in(Example& example);
void hide_secrets_in(Vote& vote);

/// As `reveal_secrets`, for their values.
std::vector<Answer> revealed(std::vector<Answer> answers);

/// Whether the value of any of them cannot be revealed.
bool holds_unknown_mask(const std::vector<Answer>& answers);

/// Whether any of them has been masked, and so cannot be expected of an implementation elsewhere.
bool holds_mask(const std::vector<Answer>& answers);

}  // namespace outvote
