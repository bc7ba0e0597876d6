#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/judge.h"

namespace outvote {

/// Named values that lie behind an answer, such as the state behind a state root. A name is one
/// line of text without tabs.
using Listing = std::map<std::string, Bytes>;

/// A line per entry: the name, a tab, then the value in hex.
Bytes format_listing(const Listing& listing);
std::optional<Listing> parse_listing(BytesView text);

/// By member; nothing for one that gave none.
using Listings = std::vector<std::optional<Listing>>;

/// Drops the entries that all have alike, which are nearly all of them.
void keep_differing(Listings& listings);

/// One per entry that differs, up to a few dozen, in hex from about the first byte that differs.
/// If none does, one that says so: then it is the digest that was computed wrongly.
void append_differences(std::vector<Difference>& out, const Listing& expected,
                        const Listing& actual);

}  // namespace outvote
