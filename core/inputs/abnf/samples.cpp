#include "core/inputs/abnf/samples.h"

#include <algorithm>

#include "core/inputs/random.h"

namespace outvote::abnf {
namespace {

constexpr std::size_t most_samples = 6;
/// After so many free choices, a sample takes the shortest way to its end.
constexpr int free_choices = 6;

class Sampler {
 public:
  /// Number 0 gives the shortest text.
  Sampler(const Grammar& grammar, const std::vector<Shortest>& shortest, std::uint64_t number)
      : grammar_(grammar), shortest_(shortest), random_(number), left_(number ? free_choices : 0) {}

  void write(NodeId id, Bytes& out) {
    const Node& node = grammar_.nodes[id];
    if (left_ <= 0 && shortest_[id].size == 0) return;
    if (node.kind == Node::Kind::alternation) return write(choose(node.children), out);
    if (node.kind == Node::Kind::range) {
      const char32_t value = node.low + (left_ > 0 ? random_.below(node.high - node.low + 1) : 0);
      return grammar_.encode(is_surrogate(value) ? node.low : value, out);
    }
    for (const char32_t value : node.values) grammar_.encode(value, out);
    std::uint32_t times = 1;
    if (node.kind == Node::Kind::repetition) {
      const bool may_grow = node.low < node.high && shortest_[node.children[0]].exists();
      times = node.low + (may_grow && left_-- > 0 && random_.one_in(2) ? 1 : 0);
    }
    for (; times > 0; --times) {
      for (const NodeId child : node.children) write(child, out);
    }
  }

 private:
  NodeId choose(const std::vector<NodeId>& options) {
    const NodeId drawn = random_.pick(options);
    if (left_-- > 0 && shortest_[drawn].exists()) return drawn;
    return std::ranges::min(options, {}, [&](NodeId option) { return shortest_[option]; });
  }

  const Grammar& grammar_;
  const std::vector<Shortest>& shortest_;
  Random random_;
  int left_;
};

}  // namespace

std::vector<Bytes> samples_of(const Grammar& grammar, const std::vector<Shortest>& shortest,
                              RuleId rule) {
  std::vector<Bytes> texts;
  for (std::size_t number = 0; number < 3 * most_samples && texts.size() < most_samples; ++number) {
    Bytes text;
    Sampler(grammar, shortest, number).write(grammar.rules[rule].body, text);
    if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  std::ranges::stable_sort(texts, {}, &Bytes::size);
  return texts;
}

}  // namespace outvote::abnf
