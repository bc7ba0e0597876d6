#include "reports/text/excerpt.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/model/byte_class.h"
#include "core/model/bytes.h"
#include "core/model/case.h"
#include "core/model/case_parts.h"
#include "core/model/marked_value.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

constexpr std::size_t least_width = 24;
constexpr std::string_view gap = "‹…›";
constexpr std::size_t gap_width = 3;
constexpr std::string_view hex_mark = "‹hex›";

/// Random bytes are over half binary by this count. Text with a stray byte or two stays text.
bool is_mostly_binary(BytesView value) {
  BytesView sample = value.substr(0, 1024);
  const std::size_t size = sample.size();
  std::size_t binary = 0;
  while (!sample.empty()) {
    const std::optional<CodePoint> point = decode_utf8(sample);
    const bool is_space = point && point->value >= '\t' && point->value <= '\r';
    if (!point || (point->value < ' ' && !is_space)) ++binary;
    sample.remove_prefix(point ? point->size : 1);
  }
  return binary >= 3 && binary * 5 > size * 2;
}

/// Shows stretches of one value.
class Viewer {
 public:
  Viewer(BytesView value, ExcerptOptions options)
      : value_(value), options_(options), hex_(is_mostly_binary(value)) {}

  struct View {
    std::string text;
    std::size_t end;  ///< The offset of the first byte that is not shown.
  };

  /// As much as fits from `start` on, with `reserve` columns left over.
  View from(std::size_t start, std::size_t reserve) const {
    View view{hex_ ? std::string(hex_mark) : "", start};
    if (start > 0) view.text += gap;
    std::size_t used = columns(view.text) + reserve;
    std::size_t lines = 1;
    while (view.end < value_.size()) {
      const Glyph glyph = glyph_at(view.end);
      used += columns(glyph.text);
      if (glyph.text == "\n") ++lines;
      if (used > options_.width || lines > options_.lines) break;
      view.text += glyph.text;
      view.end += glyph.size;
    }
    return view;
  }

  /// A view that holds the focus and some of what leads up to it.
  View around_focus() const {
    const std::size_t focus = std::min(options_.focus, value_.size() - 1);
    // Escapes are wide, so the lead may have to shrink before the focus fits.
    for (std::size_t lead = options_.width / (hex_ ? 9 : 3);; lead /= 2) {
      View view = from(character_start(focus - std::min(focus, lead)), gap_width);
      if (view.end > focus || lead == 0) return view;
    }
  }

 private:
  Glyph glyph_at(std::size_t at) const {
    if (hex_) return {" " + to_hex(value_.substr(at, 1)), 1};
    const bool at_edge = at == 0 || at + 1 == value_.size();
    if (value_[at] == ' ' && at_edge) return {"‹SP›", 1};
    if (value_[at] == '\n' && !at_edge && options_.lines > 1) return {"\n", 1};
    return first_glyph(value_.substr(at), Fidelity::exact);
  }

  /// Starting inside a character would show valid UTF-8 as invalid.
  std::size_t character_start(std::size_t at) const {
    for (std::size_t back = 1; !hex_ && back <= std::min<std::size_t>(at, 3); ++back) {
      const std::optional<CodePoint> point = decode_utf8(value_.substr(at - back));
      if (point && point->size > back) return at - back;
    }
    return at;
  }

  BytesView value_;
  ExcerptOptions options_;
  bool hex_;
};

using Tokens = std::span<const std::string_view>;

/// Past this, everything between the first difference and the last is marked.
constexpr std::size_t most_table_cells = 250'000;

std::size_t token_size(std::string_view text) {
  constexpr std::string_view closer = "›";
  if (const std::size_t end = text.find(closer); text.starts_with("‹") && end < text.size()) {
    return end + closer.size();
  }
  if (is_alphanumeric(text.front()))
    return std::ranges::find_if_not(text, is_alphanumeric) - text.begin();
  return decode_utf8(text).value_or(CodePoint{0, 1}).size;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    tokens.push_back(text.substr(0, token_size(text)));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

/// Those of `own` that are not in a longest common subsequence.
std::vector<std::string_view> unmatched(Tokens own, Tokens other) {
  if (own.size() * other.size() > most_table_cells) return {own.begin(), own.end()};
  const std::size_t width = other.size() + 1;
  std::vector<std::uint16_t> table((own.size() + 1) * width);
  const auto common = [&](std::size_t i, std::size_t j) -> auto& { return table[i * width + j]; };
  for (std::size_t i = own.size(); i-- > 0;) {
    for (std::size_t j = other.size(); j-- > 0;) {
      common(i, j) = own[i] == other[j] ? common(i + 1, j + 1) + 1
                                        : std::max(common(i + 1, j), common(i, j + 1));
    }
  }
  std::vector<std::string_view> rest;
  for (std::size_t i = 0, j = 0; i < own.size();) {
    if (j < other.size() && own[i] == other[j]) {
      ++i;
      ++j;
    } else if (j < other.size() && common(i + 1, j + 1) == common(i, j)) {
      // Where nothing is lost by it, a token replaces its opposite, so that lists stay aligned.
      rest.push_back(own[i++]);
      ++j;
    } else if (j < other.size() && common(i, j + 1) > common(i + 1, j)) {
      ++j;
    } else {
      rest.push_back(own[i++]);
    }
  }
  return rest;
}

/// Recorded steps are mostly megabytes of hex, so each is shown by its origin. Empty if none has
/// one.
std::string recorded_steps_in(BytesView input) {
  if (!input.starts_with(sequence_mark)) return {};
  std::string text;
  BytesView origin;
  for (const BytesView line : pieces_of(input, '\n')) {
    if (!origin.empty()) {
      text += fmt::format("{}{} {}", text.empty() ? "" : "\n", line.substr(0, line.find(" hex:")),
                          origin);
    }
    origin = line.starts_with(origin_mark) ? line.substr(origin_mark.size()) : "";
  }
  return text;
}

}  // namespace

Excerpt excerpt(BytesView value, ExcerptOptions options) {
  if (value.empty()) return {"‹empty›", false};
  if (const MarkedValue marked = MarkedValue::of(value, false); marked.body.size() < value.size()) {
    const std::string note = marked.unordered ? " ‹in any order›" : "";
    options.focus -= std::min(options.focus, value.size() - marked.body.size());
    options.width -= std::min(options.width, columns(note));
    const Excerpt body = excerpt(marked.body, options);
    return {body.text + note, body.cut};
  }
  options.width = std::max(options.width, least_width);
  const bool space_at_edge = value.front() == ' ' || value.back() == ' ';
  if (value.size() <= options.width && !space_at_edge && is_plain_ascii(value)) {
    return {std::string(value), false};
  }
  const Viewer viewer(value, options);
  if (Viewer::View whole = viewer.from(0, 0); whole.end == value.size()) {
    return {std::move(whole.text), false};
  }
  Viewer::View view = viewer.around_focus();
  if (view.end < value.size()) view.text += gap;
  return {std::move(view.text), true};
}

Excerpt case_excerpt(BytesView input, ExcerptOptions options, BytesView unlike) {
  if (const std::string steps = recorded_steps_in(input); !steps.empty())
    return {excerpt(steps, {.width = options.width, .lines = options.lines}).text, true};
  const std::optional<CaseParts> parts = split_parts(input);
  if (!parts) return excerpt(input, options);
  const CaseParts others = split_parts(unlike).value_or(CaseParts());
  const bool in_lines = options.lines > 1;
  Excerpt whole;
  const auto width_of = [](const CasePart& part) {
    return part.name.size() + part.text.size() + 5;
  };
  std::size_t later = 0;
  for (const CasePart& part : *parts) later += width_of(part);
  for (std::size_t left = parts->size(); const CasePart& part : *parts) {
    const auto& [name, text] = part;
    later -= width_of(part);
    if (!whole.text.empty()) whole.text += in_lines ? "\n" : " │ ";
    // Each part gets an equal share of the room, and whatever the others leave.
    const std::size_t room =
        options.width - std::min(options.width, columns(whole.text) + name.size() + 2);
    const Bytes* other = find_part(others, name);
    const bool is_long = in_lines && text.size() > 40 && text.find('\n') != Bytes::npos;
    const Excerpt own = excerpt(
        text, {.width = std::max(room / left--, room - std::min(room, later)),
               .focus = other != nullptr && *other != text ? first_difference(text, *other) : 0,
               .lines = is_long ? options.lines / parts->size() + 1 : 1});
    whole.text += name + (is_long ? ":\n" : ": ") + own.text;
    whole.cut |= own.cut;
  }
  return whole;
}

std::size_t case_size(BytesView input) {
  const std::optional<CaseParts> parts = split_parts(input);
  if (!parts) return input.size();
  std::size_t size = 0;
  for (const CasePart& part : *parts) size += part.text.size();
  return size;
}

Excerpt message_excerpt(BytesView message, ExcerptOptions options) {
  Excerpt whole = excerpt(message, options);
  if (!whole.cut || options.width < 2 * least_width) return whole;
  const std::size_t head_width = std::max(least_width, options.width / 3);
  const std::size_t head_lines = std::max<std::size_t>(1, options.lines / 3);
  const Excerpt head = excerpt(message, {.width = head_width, .lines = head_lines});
  const ExcerptOptions rest{.width = options.width - head_width,
                            .lines = std::max<std::size_t>(1, options.lines - head_lines)};
  std::size_t start = message.size() - std::min(message.size(), rest.width);
  while (!decode_utf8(message.substr(start)) || excerpt(message.substr(start), rest).cut) {
    if (++start == message.size()) return whole;
  }
  const std::string_view mark = head.text.ends_with(gap) ? "" : gap;
  return {head.text + std::string(mark) + excerpt(message.substr(start), rest).text, true};
}

std::string shortened(std::string_view shown, std::size_t width) {
  width = std::max(width, least_width);
  if (columns(shown) <= width) return std::string(shown);
  std::string text;
  for (std::size_t used = gap_width; !shown.empty();) {
    const std::size_t size = is_alphanumeric(shown.front()) ? 1 : token_size(shown);
    used += columns(shown.substr(0, size));
    if (used > width) break;
    text += shown.substr(0, size);
    shown.remove_prefix(size);
  }
  return text.ends_with(gap) ? text : text.append(gap);
}

Excerpt first_lines(BytesView text, std::size_t lines) {
  constexpr std::size_t bytes_a_line = 120;
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  const std::size_t limit = std::min(text.size(), lines * bytes_a_line);
  std::size_t end = 0;
  while (end < limit && (text[end] != '\n' || --lines > 0)) {
    end += decode_utf8(text.substr(end)).value_or(CodePoint{0, 1}).size;
  }
  const bool cut = end < text.size();
  return {printable_lines(text.substr(0, end)).append(cut ? gap : ""), cut};
}

std::string hex_dump(BytesView value, std::size_t most) {
  constexpr std::size_t bytes_a_line = 16;
  std::string text;
  for (std::size_t at = 0; at < std::min(value.size(), most); ++at) {
    if (at % bytes_a_line == 0) text += fmt::format("{}{:04x} ", at == 0 ? "" : "\n", at);
    text += ' ';
    append_hex(text, value.substr(at, 1));
  }
  return value.size() > most ? text.append(" ").append(gap) : text;
}

std::size_t first_difference(BytesView a, BytesView b) {
  const BytesView body = MarkedValue::of(a, false).body;
  return std::ranges::mismatch(body, MarkedValue::of(b, false).body).in1 - a.begin();
}

std::vector<Stretch> differing_stretches(std::string_view text, std::string_view other) {
  const std::vector<std::string_view> own_tokens = tokens_of(text);
  const std::vector<std::string_view> other_tokens = tokens_of(other);
  Tokens own = own_tokens;
  Tokens theirs = other_tokens;
  while (!own.empty() && !theirs.empty() && own.front() == theirs.front()) {
    own = own.subspan(1);
    theirs = theirs.subspan(1);
  }
  while (!own.empty() && !theirs.empty() && own.back() == theirs.back()) {
    own = own.first(own.size() - 1);
    theirs = theirs.first(theirs.size() - 1);
  }

  std::vector<Stretch> stretches;
  for (const std::string_view token : unmatched(own, theirs)) {
    const auto begin = static_cast<std::size_t>(token.data() - text.data());
    if (stretches.empty() || stretches.back().end != begin) stretches.push_back({begin, begin});
    stretches.back().end += token.size();
  }
  return stretches;
}

}  // namespace outvote
