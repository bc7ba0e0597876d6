#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// A stretch of a text that can be changed as a whole. In `(1 + x)`, the addition is a node, and so
/// are its two operands.
struct TreeNode {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint32_t slot = 0;  ///< What may stand in its place. 0 is any text.
  std::uint32_t kind = 0;  ///< What it is. `Language::fits` says which slots take it.
  /// Which list it is an item of, if the list can do without it.
  std::optional<std::uint32_t> list;
  /// In a typed language, its text with blank holes, as `(<> + <>)`. Empty for a name or a list.
  std::string_view outline;
  /// In a typed language, the indices of the nodes in its holes, with a list's items for the list.
  std::vector<std::size_t> operands;

  std::size_t size() const { return end - begin; }
  BytesView in(BytesView text) const { return text.substr(begin, size()); }
};

/// A whole text in which one node has given way to another rule.
struct Rewrite {
  Bytes text;
  bool simpler = false;
};

/// What a grammar or a shapes file knows of the texts that it makes. Safe to use from several
/// threads.
class Language {
 public:
  virtual ~Language() = default;

  /// Nothing for a text outside the language. A typed one gives each node before its operands.
  virtual std::optional<std::vector<TreeNode>> nodes_of(BytesView text) const = 0;

  /// An edited text as the language spells it. Nothing if the edit has left the language.
  virtual std::optional<Bytes> spelled(Bytes text) const = 0;

  /// Some texts that may stand in the slot, the plainest first.
  virtual std::vector<Bytes> stand_ins(std::uint32_t slot) const = 0;

  virtual std::string_view slot_name(std::uint32_t slot) const = 0;

  virtual bool fits(std::uint32_t kind, std::uint32_t slot) const { return kind == slot; }

  /// Whether its texts are changed only node by node. Only such a language has what follows.
  virtual bool typed() const { return false; }

  /// Each part of `text` as a whole text by itself, the smallest first: `print(f(g(1)))` gives
  /// `print(g(1))`.
  virtual std::vector<Bytes> innermost(BytesView /*text*/) const { return {}; }

  /// By node: `text` with other rules in its place that keep some of its operands, as `(a - b)`
  /// gives `(a + b)`. The simplest come first.
  virtual std::vector<std::vector<Rewrite>> rewrites(BytesView /*text*/) const { return {}; }
};

}  // namespace outvote
