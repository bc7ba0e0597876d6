#include "core/inputs/abnf/recogniser.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <set>
#include <utility>

// Earley's algorithm, over the grammar's nodes. What can match nothing is stepped over when it is
// predicted, as Aycock and Horspool propose, so only matches of some text are ever completed.

namespace outvote::abnf {
namespace {

constexpr std::size_t most_steps = 2'000'000;

using ItemId = std::uint32_t;
constexpr ItemId no_item = unbounded;

/// A node that has matched from `origin` up to the position at which the item was made.
struct Item {
  NodeId node = 0;
  std::uint32_t progress = 0;  ///< Children, repeats or values matched.
  std::uint32_t origin = 0;    ///< In characters.
  ItemId previous = no_item;   ///< The same match, one child earlier.
  ItemId child = no_item;      ///< The match of that child, unless it was empty.
};

/// An item that goes on if `node` matches from here.
struct Waiter {
  NodeId node;
  ItemId item;
};

class Recogniser {
 public:
  Recogniser(const Grammar& grammar, const std::vector<Shortest>& shortest, NodeId start)
      : grammar_(grammar),
        start_(start),
        shortest_(shortest),
        predicted_at_(grammar.nodes.size(), unbounded) {}

  Recognition run(BytesView input) {
    Recognition result{.rules = std::vector<bool>(grammar_.rules.size())};
    items_.push_back({.node = start_});
    ItemId first = 0;
    while (true) {
      next_ = character_at(input.substr(result.valid_bytes));
      if (!work_through(first)) return result;
      if (scanned_.empty()) break;
      first = static_cast<ItemId>(items_.size());
      offsets_.push_back(result.valid_bytes + next_.size);
      items_.insert(items_.end(), scanned_.begin(), scanned_.end());
      scanned_.clear();
      result.valid_bytes += next_.size;
      ++position_;
    }

    const ItemId whole = find_whole_match(first);
    if (input.empty() ? can_be_empty(start_)
                      : result.valid_bytes == input.size() && whole != no_item) {
      result.outcome = Recognition::Outcome::member;
      mark_derivation(whole, result);
    } else {
      result.outcome = Recognition::Outcome::stranger;
      mark_surroundings(first, result.rules);
    }
    return result;
  }

 private:
  /// At the end, or at invalid UTF-8, one that nothing matches.
  CodePoint character_at(BytesView rest) const {
    constexpr CodePoint nothing{unbounded, 0};
    if (grammar_.encoding == GrammarEncoding::utf8) return decode_utf8(rest).value_or(nothing);
    return rest.empty() ? nothing : CodePoint{static_cast<unsigned char>(rest.front()), 1};
  }

  /// Handles the items of this position, and those they give rise to. False if out of steps.
  bool work_through(ItemId first) {
    made_here_.clear();
    for (ItemId id = first; id < items_.size(); ++id) {
      if (++steps_ > most_steps) return false;
      const Item item = items_[id];
      if (item.origin < position_ && is_complete(item)) {
        for (const Waiter& waiter : waiters_for(item)) advance(waiter.item, id);
      }
      look_ahead(id, item);
    }
    std::ranges::sort(std::span(waiters_).subspan(waiters_begin_.back()), {},
                      [](Waiter waiter) { return std::pair(waiter.node, waiter.item); });
    waiters_begin_.push_back(waiters_.size());
    return true;
  }

  void look_ahead(ItemId id, const Item& item) {
    const Node& node = grammar_.nodes[item.node];
    if (node.kind == Node::Kind::repetition) {
      if (item.progress < node.high) expect(node.children.front(), id);
    } else if (is_complete(item)) {
      return;
    } else if (node.children.empty()) {
      if (matches(node, item.progress))
        scanned_.push_back({item.node, item.progress + 1, item.origin});
    } else if (node.kind == Node::Kind::concatenation) {
      expect(node.children[item.progress], id);
      if (can_be_empty(node.children[item.progress])) advance(id, no_item);
    } else {
      for (const NodeId child : node.children) expect(child, id);
    }
  }

  void expect(NodeId child, ItemId waiting) {
    ++steps_;
    const Node& node = grammar_.nodes[child];
    if (!node.starts[start_index(next_.value)]) return;
    waiters_.push_back({child, waiting});
    if (std::exchange(predicted_at_[child], position_) != position_) {
      items_.push_back({.node = child, .origin = position_});
    }
  }

  void advance(ItemId id, ItemId child) {
    ++steps_;
    Item item{items_[id].node, items_[id].progress + 1, items_[id].origin, id, child};
    const Node& node = grammar_.nodes[item.node];
    // Past its least count all counts are alike, and telling them apart would multiply items.
    if (node.kind == Node::Kind::repetition && node.high == unbounded) {
      item.progress = std::min(item.progress, node.low);
    }
    static_assert(most_nodes < 1U << 20U && largest_count < 1U << 20U && most_steps < 1U << 24U);
    const std::uint64_t key =
        std::uint64_t{item.node} << 44U | std::uint64_t{item.progress} << 24U | item.origin;
    if (made_here_.insert(key).second) items_.push_back(item);
  }

  bool is_complete(const Item& item) const {
    const Node& node = grammar_.nodes[item.node];
    switch (node.kind) {
      case Node::Kind::concatenation:
        return item.progress == node.children.size();
      case Node::Kind::literal:
        return item.progress == node.values.size();
      case Node::Kind::repetition:
        return item.progress >= node.low || can_be_empty(node.children.front());
      default:
        return item.progress == 1;
    }
  }

  /// Whether the next character can stand at `index` in a literal or a range.
  bool matches(const Node& node, std::uint32_t index) const {
    const char32_t value = next_.value;
    if (node.kind == Node::Kind::range) return value >= node.low && value <= node.high;
    if (index >= node.values.size()) return false;
    const char32_t wanted = node.values[index];
    return value == wanted || (node.any_case && is_letter(value) && other_case(value) == wanted);
  }

  bool can_be_empty(NodeId id) const { return shortest_[id].size == 0; }

  /// `item` must have begun at a position that has been worked through.
  std::span<const Waiter> waiters_for(const Item& item) const {
    const std::size_t begin = waiters_begin_[item.origin];
    const auto there = std::span(waiters_).subspan(begin, waiters_begin_[item.origin + 1] - begin);
    return std::ranges::equal_range(there, item.node, {}, &Waiter::node);
  }

  ItemId find_whole_match(ItemId first) const {
    for (ItemId id = first; id < items_.size(); ++id) {
      if (items_[id].node == start_ && is_complete(items_[id])) return id;
    }
    return no_item;
  }

  void mark_derivation(ItemId whole, Recognition& result) const {
    struct Visit {
      ItemId id;
      std::uint32_t end;  ///< In characters.
    };
    std::vector<Visit> pending{{whole, position_}};
    while (!pending.empty()) {
      const auto [id, end] = pending.back();
      pending.pop_back();
      if (id == no_item) continue;
      const Item& item = items_[id];
      const Node& node = grammar_.nodes[item.node];
      const std::uint32_t last = item.child == no_item ? end : items_[item.child].origin;
      if (last < end && node.kind == Node::Kind::reference) {
        result.rules[node.rule] = true;
        result.parts.push_back({offsets_[last], offsets_[end], node.rule});
      } else if (last < end && node.kind == Node::Kind::repetition) {
        result.parts.push_back({offsets_[last], offsets_[end], std::nullopt});
      }
      pending.insert(pending.end(), {{item.previous, last}, {item.child, end}});
    }
  }

  /// Climbs from the last position's items that have matched something to all that await them.
  void mark_surroundings(ItemId first, std::vector<bool>& rules) const {
    rules[grammar_.nodes[start_].rule] = true;
    std::vector<ItemId> pending;
    for (ItemId id = first; id < items_.size(); ++id) {
      if (items_[id].origin < position_) pending.push_back(id);
    }
    std::set<std::pair<NodeId, std::uint32_t>> seen;
    while (!pending.empty()) {
      const Item& item = items_[pending.back()];
      pending.pop_back();
      if (!seen.emplace(item.node, item.origin).second) continue;
      const Node& node = grammar_.nodes[item.node];
      if (node.kind == Node::Kind::reference && !grammar_.rules[node.rule].core) {
        rules[node.rule] = true;
      }
      for (const Waiter& waiter : waiters_for(item)) pending.push_back(waiter.item);
    }
  }

  const Grammar& grammar_;
  NodeId start_;
  const std::vector<Shortest>& shortest_;
  std::vector<Item> items_;    ///< Of all positions, in order.
  std::vector<Item> scanned_;  ///< The first items of the next position.
  std::vector<Waiter> waiters_;
  std::vector<std::size_t> offsets_{0};        ///< By position, in bytes.
  std::vector<std::size_t> waiters_begin_{0};  ///< By position. Each one's are sorted by node.
  std::vector<std::uint32_t> predicted_at_;    ///< By node.
  boost::unordered_flat_set<std::uint64_t> made_here_;
  CodePoint next_{};
  std::uint32_t position_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

Recognition recognise(const Grammar& grammar, const std::vector<Shortest>& shortest,
                      BytesView input, std::optional<NodeId> start) {
  return Recogniser(grammar, shortest, start.value_or(grammar.start)).run(input);
}

}  // namespace outvote::abnf
