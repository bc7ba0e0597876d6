#include <map>
#include <span>

#include "core/inputs/shapes/layout.h"
#include "core/inputs/shapes/scope.h"
#include "core/inputs/shapes/tree_syntax.h"

namespace outvote::shapes {
namespace {

/// Writes a tree as an expansion that made the same decisions would have.
class TreeWriter {
 public:
  /// With `renumber`, names are numbered in the order of their declarations.
  TreeWriter(const TreeSyntax& syntax, bool renumber)
      : syntax_(syntax), layout_(syntax.grammar()), renumber_(renumber) {}

  void write(const Tree& node) {
    if (node.rule == Tree::hole) return write_text(node.word);
    const auto [shape, piece] = syntax_.origin(node.rule);
    if (shape != nullptr) return write_shape(*shape, node);
    if (const Hole* hole = std::get_if<Hole>(&piece->what)) return write_list(*hole->list, node);
    if (const auto* new_name = std::get_if<Declaration>(&piece->what)) declare(*new_name, node);
    if (!renumber_ || std::holds_alternative<Range>(piece->what)) return write_text(node.word);
    const auto name = names_.find(node.word);
    sound_ &= name != names_.end() &&
              (std::holds_alternative<Declaration>(piece->what) || scope_.sees(name->second));
    if (sound_) layout_.write_name(name->second.kind, name->second.number);
  }

  /// Whether all names were in scope, and all shapes in their contexts.
  bool sound() const { return sound_; }
  Layout& layout() { return layout_; }

 private:
  void write_text(BytesView text) { layout_.text() += text; }

  void declare(const Declaration& declaration, const Tree& node) {
    const Name name{.kind = declaration.kind, .number = ++declared_};
    names_[node.word] = name;
    if (declaration.local) {
      scope_.declare(name);
    } else {
      pending_.push_back(name);
    }
  }

  void write_shape(const Shape& shape, const Tree& node) {
    sound_ &= (shape.contexts & ~scope_.conditions()) == 0;
    const std::size_t outer_names = scope_.size();
    const std::size_t outer_pending = pending_.size();
    std::vector<std::string> labels;
    auto part = node.parts.begin();
    for (const Piece& piece : shape.pieces) {
      const std::size_t start = layout_.text().size();
      if (const Hole* hole = std::get_if<Hole>(&piece.what)) {
        write_hole(*hole, *part++);
      } else if (is_part(piece)) {
        write(*part++);
      } else if (const Text* text = std::get_if<Text>(&piece.what)) {
        write_text(text->text);
      } else if (const Repeat* repeat = std::get_if<Repeat>(&piece.what)) {
        write_text(labels[repeat->label]);
      } else {
        layout_.break_line();
      }
      if (piece.labelled) {
        labels.push_back(layout_.text().substr(std::min(start, layout_.text().size())));
      }
    }
    if (shape.is_block) scope_.cut(outer_names);
    for (const Name& name : std::span(pending_).subspan(outer_pending)) scope_.declare(name);
    pending_.resize(outer_pending);
  }

  void write_hole(const Hole& hole, const Tree& node) {
    const Scope::Entered entered = scope_.enter(hole);
    layout_.indent(hole);
    write(node);
    if (hole.list && !hole.list->keep) scope_.cut(entered.size);
    layout_.outdent(hole);
    scope_.leave(entered);
  }

  void write_list(const List& list, const Tree& node) {
    sound_ &= node.parts.size() >= list.least && node.parts.size() <= list.most;
    if (node.parts.empty()) layout_.note_empty_list();
    for (const Tree& item : node.parts) {
      if (&item != &node.parts.front()) layout_.separate(list);
      write(item);
    }
  }

  const TreeSyntax& syntax_;
  Layout layout_;
  bool renumber_;
  bool sound_ = true;
  Scope scope_;
  std::map<Bytes, Name> names_;  ///< By the word that the tree has for it.
  std::vector<Name> pending_;    ///< The `new` names of the open shapes.
  std::uint32_t declared_ = 0;
};

}  // namespace

std::optional<Case> TreeSyntax::write(const Tree& tree) const {
  TreeWriter writer(*this, true);
  writer.write(tree);
  if (!writer.sound()) return std::nullopt;
  return Case::parse(writer.layout().finish(), "a sequence made from " + grammar_.origin);
}

Bytes TreeSyntax::sketch(const Tree& tree) const {
  TreeWriter writer(*this, false);
  writer.layout().text().clear();
  writer.write(tree);
  return std::move(writer.layout().text());
}

Bytes TreeSyntax::spelled(const Tree& tree) const {
  TreeWriter writer(*this, false);
  writer.write(tree);
  return writer.layout().finish();
}

}  // namespace outvote::shapes
