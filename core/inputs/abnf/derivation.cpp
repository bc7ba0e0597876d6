#include "core/inputs/abnf/derivation.h"

#include <algorithm>
#include <array>

#include "core/inputs/abnf/values.h"
#include "core/inputs/choices.h"

namespace outvote::abnf {
namespace {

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
