#include "core/inputs/abnf/derivation.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/inputs/abnf/grammar.h"
#include "core/inputs/choices.h"

namespace outvote::abnf {
namespace {

// How choices become characters. Zeros give the plainest.

/// Edges of ASCII, Latin-1, UTF-8's lengths, the surrogates and the planes; and characters that
/// some software takes for a space, a line end or a byte-order mark.
constexpr std::array<char32_t, 24> landmarks{0x1f,   0x20,   0x7e,   0x7f,    0x80,    0x85,
                                             0x9f,   0xa0,   0xff,   0x100,   0x7ff,   0x800,
                                             0x2028, 0x2029, 0xd7ff, 0xe000,  0xfdd0,  0xfeff,
                                             0xfffd, 0xfffe, 0xffff, 0x10000, 0x1f600, 0x1ffff};

/// Of the 256 first bytes, this many give each end of a range, and the rest lie between.
constexpr std::uint32_t end_share = 32;
constexpr std::uint32_t middle_share = 256 - 2 * end_share;

/// The lowest values of a wide range are most often its ASCII.
constexpr std::uint32_t low_values = 96;

char32_t draw_landmark(char32_t low, char32_t high, Choices& choices) {
  const std::span<const char32_t> inside(std::ranges::upper_bound(landmarks, low),
                                         std::ranges::lower_bound(landmarks, high));
  const std::size_t index = choices.below(inside.size() + 2);
  if (index == 0) return low + 1;
  return index <= inside.size() ? inside[index - 1] : high - 1;
}

char32_t draw_between(char32_t low, char32_t high, std::uint32_t draw, Choices& choices) {
  const std::uint32_t count = high - low + 1;
  if (count <= middle_share) return low + draw * count / middle_share;
  if (draw < low_values) return low + draw;
  if (draw < (low_values + middle_share) / 2) return draw_landmark(low, high, choices);
  return low + static_cast<char32_t>(choices.below(count));
}

/// A value in [low, high] that is no surrogate, which the ends must not be either. The ends, and
/// the places where encodings change, come up far more often than their share.
char32_t draw_value(char32_t low, char32_t high, Choices& choices) {
  if (low == high) return low;
  const std::uint32_t draw = choices.byte();
  if (draw < end_share) return low;
  if (draw >= end_share + middle_share) return high;
  const char32_t value = draw_between(low, high, draw - end_share, choices);
  return is_surrogate(value) ? first_surrogate - 1 : value;
}

/// Appends ASCII `text`: mostly as it is written, else in upper, lower or mixed case.
void append_in_any_case(std::u32string_view text, Choices& choices, Bytes& out) {
  enum class Style : std::uint8_t { written, lower, upper, mixed };
  constexpr std::array styles{Style::written, Style::written, Style::written, Style::written,
                              Style::written, Style::lower,   Style::upper,   Style::mixed};
  const Style style = text.size() == 1 ? Style::mixed : styles.at(choices.below(styles.size()));
  for (const char32_t value : text) {
    bool flip = false;
    if (is_letter(value) && style != Style::written) {
      const bool is_lower = value >= 'a';
      flip = style == Style::mixed ? choices.chance(1, 2) : is_lower == (style == Style::upper);
    }
    out.push_back(static_cast<char>(flip ? other_case(value) : value));
  }
}

/// In nodes. Below it only shortest forms are used, which keeps the stack small.
constexpr std::uint32_t deepest = 4000;

/// A byte of at least this asks for a run of equal items. Coin flips alone would never reach the
/// lengths at which buffers and counters overflow, and would seldom repeat a key.
constexpr std::uint32_t run_request = 254;
constexpr std::array<std::uint32_t, 32> run_lengths{2,  2,  2,  2,  2,  2,   2,   2,   3,   3,   3,
                                                    4,  5,  7,  8,  9,  15,  16,  17,  19,  20,  31,
                                                    32, 33, 63, 64, 65, 128, 255, 256, 257, 1025};

class Derivation {
 public:
  Derivation(const Grammar& grammar, const Plan& plan, BytesView choices, Bytes& text, Notes notes,
             const Redrawing* redrawing)
      : grammar_(grammar),
        plan_(plan),
        choices_(choices, notes.spans),
        text_(text),
        spans_(notes.spans),
        rules_(notes.rules),
        texts_(notes.texts),
        redrawing_(redrawing),
        slack_(plan.max_size - size_of(grammar.start)),
        steps_left_(100 * (plan.max_size + choices.size()) + 10'000) {}

  std::size_t run() {
    text_.clear();
    expand(grammar_.start);
    return choices_.used();
  }

 private:
  void expand(NodeId id) {
    if (steps_left_ > 0) --steps_left_;
    if (hurried() && size_of(id) == 0) return;
    const Node& node = grammar_.nodes[id];
    ++depth_;
    switch (node.kind) {
      case Node::Kind::alternation:
        expand(choose(plan_.odds[id]));
        break;
      case Node::Kind::concatenation:
        for (const NodeId child : node.children) expand(child);
        break;
      case Node::Kind::repetition:
        repeat(id, node);
        break;
      case Node::Kind::reference:
        apply_rule(node);
        break;
      case Node::Kind::literal:
        write_literal(node);
        break;
      case Node::Kind::range:
        write_value(node);
        break;
      case Node::Kind::prose:  // Refused by `link`.
        break;
    }
    --depth_;
  }

  NodeId choose(const Odds& odds) {
    if (hurried() || odds.options.size() == 1) return odds.options.front();
    const auto draw = [&] {
      return std::ranges::upper_bound(odds.bounds, choices_.below(odds.bounds.back())) -
             odds.bounds.begin();
    };
    auto index = choices_.kept(redrawing_, draw, [&](std::ptrdiff_t option) {
      return redrawing_->omissions.leave_out(odds.options[option]);
    });
    while (!spend(size_of(odds.options[index]) - size_of(odds.options.front()))) --index;
    return odds.options[index];
  }

  void repeat(NodeId id, const Node& node) {
    const NodeId item = node.children.front();
    std::uint32_t count = 0;
    for (; count < node.low; ++count) {
      if (hurried() && size_of(item) == 0) return;
      expand(item);
    }
    if (node.low == node.high || !plan_.shortest[item].exists()) return;

    // A byte comes before each item and after the last, even when no more could follow. So
    // deleting an item's span deletes that item and nothing else.
    for (bool goes_on = true; goes_on && !hurried();) {
      const std::size_t span =
          choices_.open(static_cast<std::uint32_t>(grammar_.rules.size()) + id);
      const std::uint32_t request = choices_.byte();
      goes_on = request >= plan_.odds[id].more && count < node.high && spend(size_of(item));
      if (goes_on) {
        const std::uint32_t room = std::min(node.high - count, plan_.odds[id].longest_run);
        count += write_items(item, request >= run_request ? room : 1);
        choices_.close(span);
      } else if (spans_ != nullptr) {
        spans_->resize(span);
      }
    }
  }

  /// Writes one item and, if `most` allows, copies of it. Returns how many there are in all.
  std::uint32_t write_items(NodeId item, std::uint32_t most) {
    std::uint32_t wanted = 1;
    if (most > 1) wanted = std::min(most, run_lengths.at(choices_.below(run_lengths.size())));
    const std::size_t begin = text_.size();
    expand(item);
    const std::size_t size = text_.size() - begin;
    std::uint32_t count = 1;
    for (; count < wanted && spend(size); ++count) text_.append(text_, begin, size);
    return count;
  }

  void apply_rule(const Node& node) {
    const std::size_t begin = text_.size();
    const std::size_t span = choices_.open(node.rule);
    expand(node.children.front());
    choices_.close(span);
    if (rules_ != nullptr && text_.size() > begin) (*rules_)[node.rule] = true;
    if (texts_ != nullptr) texts_->push_back({begin, text_.size(), node.rule});
  }

  void write_literal(const Node& node) {
    if (node.any_case && !hurried()) return append_in_any_case(node.values, choices_, text_);
    for (const char32_t value : node.values) grammar_.encode(value, text_);
  }

  void write_value(const Node& node) {
    const char32_t value = hurried() ? node.low : draw_value(node.low, node.high, choices_);
    const bool fits = spend(grammar_.encoded_size(value) - grammar_.encoded_size(node.low));
    grammar_.encode(fits ? value : node.low, text_);
  }

  /// Whether to read no more choices here, and take the shortest way.
  bool hurried() const { return choices_.exhausted() || steps_left_ == 0 || depth_ >= deepest; }

  bool spend(std::uint64_t bytes) {
    if (bytes > slack_) return false;
    slack_ -= bytes;
    return true;
  }

  std::uint64_t size_of(NodeId id) const { return plan_.shortest[id].size; }

  const Grammar& grammar_;
  const Plan& plan_;
  Choices choices_;
  Bytes& text_;
  std::vector<ChoiceSpan>* spans_;
  std::vector<bool>* rules_;
  std::vector<TextPart>* texts_;
  const Redrawing* redrawing_;
  /// What `max_size` leaves if everything begun is ended in the shortest way.
  std::uint64_t slack_;
  /// Bounds the work of rules that give no text, such as `1000(1000(""))`.
  std::uint64_t steps_left_;
  std::uint32_t depth_ = 0;
};

}  // namespace

std::size_t derive(const Grammar& grammar, const Plan& plan, BytesView choices, Bytes& text,
                   Notes notes, const Redrawing* redrawing) {
  return Derivation(grammar, plan, choices, text, notes, redrawing).run();
}

}  // namespace outvote::abnf
