#include "transports/presets/jam/state_root.h"

#include <algorithm>
#include <iterator>

namespace outvote::jam {
namespace {

Bytes leaf(BytesView key, BytesView value) {
  const bool embedded = value.size() <= hash_size;
  Bytes node(1, static_cast<char>(embedded ? 0x80 | value.size() : 0xc0));
  node.append(key).append(embedded ? Bytes(value) : blake2b(value));
  node.resize(2 * hash_size);
  return node;
}

/// The keys in [first, end) are alike in all bits before `bit`.
Bytes subtree(State::const_iterator first, State::const_iterator end, std::size_t bit) {
  Bytes node(hash_size, '\0');
  if (first == end) return node;
  if (std::next(first) == end) return blake2b(leaf(first->first, first->second));
  const auto middle = std::partition_point(first, end, [&](const auto& entry) {
    return (entry.first[bit / 8] & (0x80 >> (bit % 8))) == 0;
  });
  node = subtree(first, middle, bit + 1) + subtree(middle, end, bit + 1);
  node[0] &= 0x7f;
  return blake2b(node);
}

}  // namespace

Bytes state_root(const State& state) {
  return subtree(state.begin(), state.end(), 0);
}

}  // namespace outvote::jam
