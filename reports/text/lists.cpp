#include "reports/text/lists.h"

#include <fmt/core.h>

#include "reports/text/text.h"

namespace outvote {

Phrase word_list(const std::vector<std::string>& words, std::size_t most) {
  Phrase phrase;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at == most) return phrase.say(fmt::format(" and {} more", grouped(words.size() - at)));
    phrase.say(at == 0 ? "" : at + 1 == words.size() ? " and " : ", ").quote(words[at]);
  }
  return phrase;
}

Phrase name_list(const MemberList& list, std::span<const Member> members, std::size_t width) {
  MemberList named = list;
  const std::size_t hidden =
      std::erase_if(named, [&](std::size_t member) { return members[member].name.empty(); });
  if (named.empty() && hidden > 0) {
    return Phrase(hidden == 1 ? "another implementation" : counted(hidden, "other implementation"));
  }
  Phrase phrase;
  std::size_t used = 0;
  for (std::size_t at = 0; at < named.size(); ++at) {
    const std::string name = printable(members[named[at]].name);
    const bool last = at + 1 == list.size();
    const std::string_view separator = at == 0 ? "" : last ? " and " : ", ";
    const std::size_t room_for_rest = last ? 0 : std::string_view(" and 99 more").size();
    used += separator.size() + columns(name);
    if (at > 0 && used + room_for_rest > width) {
      return phrase.say(fmt::format(" and {} more", list.size() - at));
    }
    phrase.say(separator).quote(name);
  }
  return hidden == 0 ? phrase : phrase.say(" and " + counted(hidden, "other"));
}

}  // namespace outvote
