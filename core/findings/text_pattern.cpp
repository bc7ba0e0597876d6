#include "core/findings/text_pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace outvote {
namespace {

constexpr std::size_t most_single_cures = 6;
constexpr std::size_t longest_number_shown = 40;

using Positions = std::vector<std::size_t>;

bool holds(const ByteSet& set, char byte) {
  return set[static_cast<unsigned char>(byte)];
}

/// Finds where the units in [first, end) stand in a text.
class Scan {
 public:
  Scan(const TextPattern& pattern, BytesView text, std::size_t first, std::size_t end)
      : pattern_(pattern), text_(text), first_(first) {
    const ByteSet& values = pattern.units[first].values;
    Positions starts;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!holds(values, text[at]) || !fits(first, at)) continue;
      starts.reserve(text.size());
      starts.push_back(at);
    }
    reached_.reserve(end - first);
    reached_.push_back(std::move(starts));
    for (std::size_t unit = first + 1; unit < end && found(); ++unit) {
      reached_.push_back(successors(unit, reached_.back()));
    }
  }

  bool found() const { return !reached_.back().empty(); }

  /// Where `unit` stands in some whole match.
  Positions places_of(std::size_t unit) const {
    Positions later = reached_.back();
    for (std::size_t next = first_ + reached_.size() - 1; next > unit; --next) {
      Positions earlier = reached_[next - 1 - first_];
      std::size_t gap_end = 0;
      std::erase_if(earlier, [&](std::size_t at) {
        const auto nearest = std::ranges::upper_bound(later, at);
        if (nearest == later.end()) return true;
        // The places ascend, so each byte of a gap is looked at once.
        gap_end = std::max(gap_end, at + 1);
        while (gap_end < *nearest && holds(pattern_.units[next].gap, text_[gap_end])) ++gap_end;
        return gap_end < *nearest;
      });
      later = std::move(earlier);
    }
    return later;
  }

 private:
  bool fits(std::size_t unit, std::size_t at) const {
    if (!holds(pattern_.units[unit].values, text_[at])) return false;
    if (unit == pattern_.window_begin && at > 0 && holds(pattern_.not_before, text_[at - 1])) {
      return false;
    }
    return unit + 1 != pattern_.window_end || at + 1 == text_.size() ||
           !holds(pattern_.not_after, text_[at + 1]);
  }

  Positions successors(std::size_t unit, const Positions& before) const {
    Positions found;
    std::size_t unseen = 0;
    for (const std::size_t last : before) {
      for (std::size_t at = std::max(unseen, last + 1); at < text_.size(); ++at) {
        if (at > last + 1 && !holds(pattern_.units[unit].gap, text_[at - 1])) break;
        if (fits(unit, at)) found.push_back(at);
        unseen = at + 1;
      }
    }
    return found;
  }

  const TextPattern& pattern_;
  BytesView text_;
  std::size_t first_;
  std::vector<Positions> reached_;  ///< By unit, from `first_` on.
};

Bytes cured(BytesView text, std::span<const std::size_t> places, const TextPattern::Cure& cure) {
  Bytes result;
  std::size_t copied = 0;
  for (const std::size_t at : places) {
    using Place = TextPattern::Cure::Place;
    const auto [begin, end] = cure.place == Place::on_word
                                  ? word_around(text, at)
                                  : std::pair(at, at + (cure.place == Place::on_unit ? 1 : 0));
    if (begin < copied) continue;
    result.append(text.substr(copied, begin - copied)).append(cure.with);
    copied = end;
  }
  return result.append(text.substr(copied));
}

std::string spelled(unsigned char byte) {
  if (byte == 0) return "<NUL>";
  if (byte >= ' ' && byte < 0x7f) return {static_cast<char>(byte)};
  return fmt::format("<0x{:02x}>", byte);
}

std::string ranges_of(const ByteSet& set) {
  const auto name = [](unsigned byte) {
    return byte > ' ' && byte < 0x7f ? spelled(byte) : fmt::format("0x{:02x}", byte);
  };
  std::string text;
  for (unsigned low = 0; low < set.size(); ++low) {
    if (!set[low]) continue;
    unsigned high = low;
    while (high + 1 < set.size() && set[high + 1]) ++high;
    text += (text.empty() ? "" : " ") + name(low) + (high > low ? "-" + name(high) : "");
    low = high;
  }
  return text;
}

std::string name_of(const ByteSet& set) {
  const ByteSet letters = members_of(ByteClass::lower) | members_of(ByteClass::upper);
  if (set[' '] && set['~'] && set['z']) return "any";
  if (set == members_of(ByteClass::digit)) return "digit";
  if (ranges_of(set) == "0-9 A-F a-f") return "hex digit";
  if (set == letters || set == members_of(ByteClass::lower)) return "letter";
  if (set.count() == 4 && set[' '] && set['\t']) return "blank";
  return ranges_of(set);
}

std::string number_from(BytesView least) {
  return least.size() > longest_number_shown ? fmt::format("<{} or more digits>", least.size())
                                             : fmt::format("<{} or longer>", least);
}

/// Past a few digits, what matters about a number is which machine types it overflows.
std::size_t length_class(std::size_t digits) {
  return digits <= 4 ? digits : digits <= 15 ? 5 : digits <= 40 ? 16 : 41;
}

}  // namespace

TextPattern TextPattern::of(BytesView core, std::span<const ByteSet> leeway) {
  TextPattern pattern;
  for (std::size_t at = 0; at < core.size(); ++at) {
    ByteSet values = leeway.empty() ? ByteSet() : leeway[at];
    pattern.units.push_back({values.set(static_cast<unsigned char>(core[at])), {}});
  }
  return pattern;
}

Match TextPattern::match(BytesView text) const {
  if (!missing_end.empty() && text.ends_with(missing_end)) return Match::none;
  if (units.empty() || Scan(*this, text, 0, units.size()).found()) return Match::firm;
  const bool has_window = window_begin < window_end;
  return !has_window || Scan(*this, text, window_begin, window_end).found() ? Match::loose
                                                                            : Match::none;
}

bool TextPattern::could_match(const ByteSet& bytes) const {
  for (std::size_t unit = window_begin; unit < window_end; ++unit) {
    if ((units[unit].values & bytes).none()) return false;
  }
  return true;
}

std::vector<Bytes> TextPattern::healed(BytesView text) const {
  if (!missing_end.empty()) return {Bytes(text) + missing_end};
  if (cures.empty()) return {};
  const Scan whole(*this, text, 0, units.size());
  const Scan window(*this, text, window_begin, window_end);
  if (!window.found()) return {};
  std::vector<Bytes> everywhere;
  std::vector<Bytes> singly;
  for (const Cure& cure : cures) {
    // A word that is too long may start before the window.
    const Positions places = whole.found() ? whole.places_of(cure.unit)
                                           : window.places_of(std::max(cure.unit, window_begin));
    everywhere.push_back(cured(text, places, cure));
    for (std::size_t i = 0; places.size() > 1 && i < std::min(places.size(), most_single_cures);
         ++i) {
      singly.push_back(cured(text, {&places[i], 1}, cure));
    }
  }
  std::ranges::move(singly, std::back_inserter(everywhere));
  return everywhere;
}

TextPattern TextPattern::spread() const {
  TextPattern open = *this;
  for (Unit& unit : open.units) unit.gap.set();
  return open;
}

std::string TextPattern::render(BytesView core) const {
  std::string text;
  for (std::size_t at = 0; at < units.size(); ++at) {
    const auto& [values, gap] = units[at];
    const auto is_limit = [&](const Cure& cure) {
      return cure.place == Cure::Place::on_word && cure.unit == at;
    };
    if (std::ranges::any_of(cures, is_limit)) {
      const std::size_t end = word_around(core, at).second;
      const bool is_number = class_of(core[at]) == ByteClass::digit;
      text += is_number ? number_from(core.substr(at, end - at))
                        : fmt::format("<{} or more letters>", end - at);
      at = end - 1;
      continue;
    }
    if (at > 0 && gap['z']) text += "<…>";
    text += values.count() > 1 ? "<" + name_of(values) + ">" : spelled(core[at]);
  }
  return missing_end.empty() ? text : text + "<end>";
}

std::pair<std::size_t, std::size_t> word_around(BytesView text, std::size_t at) {
  const bool is_number = class_of(text[at]) == ByteClass::digit;
  const auto belongs = [&](char byte) {
    return is_number ? class_of(byte) == ByteClass::digit : is_alphanumeric(byte) || byte == '_';
  };
  std::pair word(at, at + 1);
  while (word.first > 0 && belongs(text[word.first - 1])) --word.first;
  while (word.second < text.size() && belongs(text[word.second])) ++word.second;
  return word;
}

Bytes skeleton_of(BytesView text, std::span<const ByteSet> leeway) {
  const auto is_loose = [&](std::size_t at) {
    return leeway.empty() ? class_of(text[at]) == ByteClass::digit : leeway[at].count() > 1;
  };
  Bytes skeleton;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const ByteClass kind = class_of(text[begin]);
    bool loose = is_loose(begin);
    for (end = begin + 1; end < text.size() && class_of(text[end]) == kind; ++end) {
      if (kind != ByteClass::digit && is_loose(end) != loose) break;
      loose |= is_loose(end);
    }
    // Every digit of a limit matters, but a long number just past it has the same cause.
    loose |= kind == ByteClass::digit && end - begin > 8;
    if (!loose) {
      skeleton += text.substr(begin, end - begin);
    } else if (kind == ByteClass::digit) {
      skeleton += fmt::format("<number {}>", length_class(end - begin));
    } else if (kind == ByteClass::lower) {
      // Letters that must only differ from each other come in any order.
      skeleton += "<letter>";
    } else {
      skeleton += fmt::format("<{}>", text[begin]);
    }
  }
  return skeleton;
}

}  // namespace outvote
