#include "core/model/core_record.h"

#include <array>

namespace outvote {

std::string_view to_string(Stability stability) {
  constexpr std::array words = {"repeatable", "flaky", "stateful", "unconfirmed"};
  return words.at(static_cast<std::size_t>(stability));
}

}  // namespace outvote
