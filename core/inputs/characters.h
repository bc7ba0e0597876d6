#pragma once

#include "core/inputs/random.h"

namespace outvote {

/// Any character but a surrogate. Each general category of Unicode is as likely as the next, so
/// that the 17 kinds of space come up as often as the 130,000 letters that have no case.
char32_t draw_character(Random& random);

}  // namespace outvote
