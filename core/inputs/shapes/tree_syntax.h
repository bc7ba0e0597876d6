#pragma once

#include <map>
#include <mutex>

#include "core/inputs/shapes/grammar.h"
#include "core/inputs/shapes/syntax.h"

namespace outvote::shapes {

/// The cases of an analysed shapes file as trees. A shape that only passes on to another type is no
/// node: a slot of `Number` holds an addition directly. `grammar` must outlive it.
class TreeSyntax final : public Syntax {
 public:
  /// What a rule was made from: a shape, or else a range, a name or a list within one.
  struct Origin {
    const Shape* shape = nullptr;
    const Piece* piece = nullptr;
  };

  explicit TreeSyntax(const Grammar& grammar);

  std::optional<Tree> parse(BytesView text) const override;
  std::optional<Case> write(const Tree& tree) const override;
  Bytes sketch(const Tree& tree) const override;
  const std::vector<Context>& contexts(std::uint32_t slot) const override;

  /// As `parse`, but its names may be out of scope, and its white space need not be as written.
  std::optional<Tree> parse_leniently(BytesView text) const;

  /// Where each node of a parsed text begins and ends in it.
  using Spans = std::map<const Tree*, std::pair<std::size_t, std::size_t>>;
  Spans spans_of(const Tree& tree) const;

  const Grammar& grammar() const { return grammar_; }
  const Origin& origin(std::uint32_t rule) const { return origins_[rule]; }

 private:
  std::uint32_t add_rule(Rule rule, Origin origin);
  /// The slot that a piece fills, which is made here unless it is that of a type.
  std::uint32_t slot_for(const Piece& piece);
  void add_shape(const Shape& shape, std::uint32_t type, std::vector<std::uint32_t>& passes_to);
  void list_literals(Slot& slot) const;
  /// As a whole case, with its names as they are.
  Bytes spelled(const Tree& tree) const;

  const Grammar& grammar_;
  std::vector<Origin> origins_;  ///< By rule.
  mutable std::once_flag contexts_found_;
  mutable std::vector<std::vector<Context>> contexts_;
};

/// Whether a piece is a part of its shape's node.
inline bool is_part(const Piece& piece) {
  return !std::holds_alternative<Text>(piece.what) &&
         !std::holds_alternative<LineBreak>(piece.what) &&
         !std::holds_alternative<Repeat>(piece.what);
}

}  // namespace outvote::shapes
