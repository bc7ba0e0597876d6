#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/judge.h"

namespace outvote {

/// Named values that lie behind an answer, such as the state behind a state root. A name is one
/// line of text without tabs. What stands before its first comma is its kind, as in "statistics,
/// state key 0x0d00".
using Listing = std::map<std::string, Bytes>;

/// A line per entry: the name, a tab, then the value in hex.
Bytes format_listing(const Listing& listing);
std::optional<Listing> parse_listing(BytesView text);

/// By member; nothing for one that gave none.
using Listings = std::vector<std::optional<Listing>>;

/// Drops the entries that all have alike, which are nearly all of them.
void keep_differing(Listings& listings);

/// The kinds of the entries in which a member's listing differs from that of the first of `others`
/// that has one: "service account, statistics". Empty if none does.
std::string kinds_that_differ(const Listings& listings, std::size_t member,
                              const MemberList& others);

/// One per entry that differs, up to a few dozen, in hex from about the first byte that differs.
/// If none does, one that says so: then it is the digest that was computed wrongly.
std::vector<Difference> differences_between(const Listing& expected, const Listing& actual);

}  // namespace outvote
