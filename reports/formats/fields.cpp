#include "reports/formats/fields.h"

#include <algorithm>
#include <cctype>
#include <iterator>

namespace outvote {

bool Url::usable() const {
  // Leaves out all that could end a link in any format.
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-._~:/?#@!$&+,;=%").find(c) != std::string_view::npos;
  };
  return (address.starts_with("https://") || address.starts_with("http://")) &&
         std::ranges::all_of(address, is_plain);
}

Fields& Fields::set(std::string name, Value value) {
  // Spares a large run millions of small allocations.
  constexpr std::size_t least_room = 4;
  if (entries_.size() == entries_.capacity()) {
    entries_.reserve(std::max(least_room, least_room * entries_.size()));
  }
  entries_.push_back({std::move(name), std::move(value)});
  return *this;
}

Fields& Fields::text(std::string name, BytesView prose) {
  return set(std::move(name), Phrase(prose));
}

Fields& Fields::number(std::string name, std::uint64_t number) {
  return text(std::move(name), std::to_string(number));
}

Fields& Fields::items(const std::string& name, const std::vector<Phrase>& phrases) {
  List items(phrases.size());
  for (std::size_t at = 0; at < phrases.size(); ++at) items[at].set("item", phrases[at]);
  return list(name, std::move(items));
}

Fields& Fields::merge(Fields other) {
  std::ranges::move(other.entries_, std::back_inserter(entries_));
  return *this;
}

Fields& Fields::list(const std::string& name, List list) {
  set("has_" + name, !list.empty());
  return set(name, std::move(list));
}

}  // namespace outvote
