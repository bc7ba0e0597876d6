#include "core/model/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace outvote {
namespace {

constexpr std::size_t most_differences = 32;
constexpr std::size_t bytes_shown = 16;

std::optional<BytesView> value_of(const Listing& listing, const std::string& name) {
  const auto found = listing.find(name);
  if (found == listing.end()) return std::nullopt;
  return found->second;
}

std::optional<Bytes> show(std::optional<BytesView> value, std::size_t from) {
  if (!value) return std::nullopt;
  const BytesView rest = value->substr(from);
  const std::string text = "0x" + to_hex(rest.substr(0, bytes_shown));
  return rest.size() > bytes_shown ? fmt::format("{}... ({} bytes)", text, value->size()) : text;
}

Difference difference_at(const std::string& name, std::optional<BytesView> expected,
                         std::optional<BytesView> actual) {
  if (!expected || !actual) {
    return {Difference::Kind::entry, name, show(expected, 0), show(actual, 0)};
  }
  const std::size_t from = std::ranges::mismatch(*expected, *actual).in1 - expected->begin();
  return {Difference::Kind::entry, fmt::format("{} from byte {}", name, from), show(expected, from),
          show(actual, from)};
}

std::set<std::string> names_that_differ(const Listing& one, const Listing& other) {
  std::set<std::string> names;
  for (const Listing* side : {&one, &other}) {
    for (const auto& [name, value] : *side) {
      if (value_of(one, name) != value_of(other, name)) names.insert(name);
    }
  }
  return names;
}

}  // namespace

Bytes format_listing(const Listing& listing) {
  Bytes text;
  for (const auto& [name, value] : listing) {
    text.append(name).append("\t");
    append_hex(text, value);
    text += '\n';
  }
  return text;
}

std::optional<Listing> parse_listing(BytesView text) {
  Listing listing;
  while (!text.empty()) {
    const BytesView line = take_until(text, '\n');
    const std::size_t tab = line.find('\t');
    if (tab == BytesView::npos) return std::nullopt;
    std::optional<Bytes> value = from_hex(line.substr(tab + 1));
    if (!value) return std::nullopt;
    listing[std::string(line.substr(0, tab))] = std::move(*value);
  }
  return listing;
}

void keep_differing(Listings& listings) {
  std::set<std::string> differing;
  const Listing* first = nullptr;
  for (const std::optional<Listing>& listing : listings) {
    if (!listing) continue;
    if (first == nullptr) first = &*listing;
    differing.merge(names_that_differ(*first, *listing));
  }
  for (std::optional<Listing>& listing : listings) {
    if (!listing) continue;
    std::erase_if(*listing, [&](const auto& entry) { return !differing.contains(entry.first); });
  }
}

std::string kinds_that_differ(const Listings& listings, std::size_t member,
                              const MemberList& others) {
  std::set<std::string> kinds;
  for (const std::size_t other : listings.empty() ? MemberList() : others) {
    const std::optional<Listing>& own = listings[member];
    const std::optional<Listing>& theirs = listings[other];
    if (!own || !theirs) continue;
    for (const std::string& name : names_that_differ(*own, *theirs))
      kinds.insert(name.substr(0, name.find(',')));
    break;
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

std::vector<Difference> differences_between(const Listing& expected, const Listing& actual) {
  const std::set<std::string> names = names_that_differ(expected, actual);
  std::vector<Difference> out;
  if (names.empty()) out.push_back({Difference::Kind::entry, "every listed key", "alike", "alike"});
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown++ == most_differences) break;
    out.push_back(difference_at(name, value_of(expected, name), value_of(actual, name)));
  }
  return out;
}

}  // namespace outvote
