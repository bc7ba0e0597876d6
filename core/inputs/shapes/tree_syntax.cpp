#include "core/inputs/shapes/tree_syntax.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/inputs/shapes/layout.h"
#include "core/inputs/shapes/scope.h"

namespace outvote::shapes {
namespace {

using Kind = Syntax::Rule::Kind;

/// A range's literals are those within this of zero, and its two ends.
constexpr int small_number = 9;

bool passes_on(const Shape& shape) {
  if (shape.pieces.size() != 1 || shape.contexts != 0 || shape.is_block) return false;
  const auto& what = shape.pieces[0].what;
  if (const Hole* hole = std::get_if<Hole>(&what)) {
    return !hole->list && hole->enter == 0 && hole->leave == 0;
  }
  return std::holds_alternative<Range>(what) || std::holds_alternative<Variable>(what);
}

std::vector<Integer> values_of(const Range& range) {
  std::set<Integer> values{range.low, range.high};
  for (int step = -small_number; step <= small_number; ++step) {
    values.insert(std::clamp(range.simplest() + step, range.low, range.high));
  }
  return {values.begin(), values.end()};
}

/// Writes a tree as an expansion that made the same decisions would have.
class TreeWriter {
 public:
  /// With `renumber`, names are numbered in the order of their declarations.
  TreeWriter(const TreeSyntax& syntax, bool renumber)
      : syntax_(syntax), layout_(syntax.grammar()), renumber_(renumber) {}

  void write(const Tree& node) {
    const std::size_t begin = layout_.text().size();
    write_node(node);
    if (spans != nullptr) (*spans)[&node] = {begin, std::max(begin, layout_.text().size())};
  }

  TreeSyntax::Spans* spans = nullptr;  ///< Gets those of the nodes, if it is set.

  void write_node(const Tree& node) {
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

TreeSyntax::TreeSyntax(const Grammar& grammar) : grammar_(grammar) {
  const std::size_t types = grammar.types.size();
  for (const Type& type : grammar.types) slots_.push_back({.name = type.name});
  std::vector<std::vector<std::uint32_t>> passes_to(types);
  for (std::uint32_t type = 0; type < types; ++type) {
    for (const Shape& shape : grammar.types[type].shapes) add_shape(shape, type, passes_to[type]);
  }
  for (const Type& type : grammar.types) {
    for (const Shape& shape : type.shapes) {
      const Hole* hole = passes_on(shape) ? std::get_if<Hole>(&shape.pieces[0].what) : nullptr;
      if (hole == nullptr || !grammar.types[hole->type].name.empty()) continue;
      // The values of a list go by the name of the shape that lists them.
      for (const std::uint32_t rule : slots_[hole->type].rules) rules_[rule].name = shape.name;
    }
  }
  const std::vector<Slot> own = slots_;
  for (std::uint32_t type = 0; type < types; ++type) {
    std::set<std::uint32_t> reached{type};
    for (std::vector<std::uint32_t> left = passes_to[type]; !left.empty();) {
      const std::uint32_t next = left.back();
      left.pop_back();
      if (!reached.insert(next).second) continue;
      std::ranges::copy(own[next].rules, std::back_inserter(slots_[type].rules));
      if (next < types) std::ranges::copy(passes_to[next], std::back_inserter(left));
    }
    std::ranges::sort(slots_[type].rules);
  }
  for (Slot& slot : slots_) list_literals(slot);
  std::vector<bool> self_contained;
  self_contained.reserve(origins_.size());
  for (const Origin& origin : origins_) {
    self_contained.push_back(origin.shape == nullptr || origin.shape->contexts == 0);
  }
  find_simplest(self_contained);
}

std::uint32_t TreeSyntax::add_rule(Rule rule, Origin origin) {
  rules_.push_back(std::move(rule));
  origins_.push_back(origin);
  return static_cast<std::uint32_t>(rules_.size() - 1);
}

std::uint32_t TreeSyntax::slot_for(const Piece& piece) {
  Rule rule;
  std::string name = "number";
  if (const Hole* hole = std::get_if<Hole>(&piece.what)) {
    const auto type = static_cast<std::uint32_t>(hole->type);
    if (!hole->list) return type;
    rule = {
        .kind = Kind::list, .slots = {type}, .least = hole->list->least, .most = hole->list->most};
    name = grammar_.types[type].name + "*";
  } else if (const auto* declaration = std::get_if<Declaration>(&piece.what)) {
    rule.kind = Kind::declaration;
    name = "new " + grammar_.conditions[declaration->kind];
  } else if (const auto* variable = std::get_if<Variable>(&piece.what)) {
    rule.kind = Kind::use;
    name = "var " + grammar_.conditions[variable->kind];
  }
  rule.outline = rule.typed_outline = "<" + name + ">";
  slots_.push_back({.name = name, .rules = {add_rule(std::move(rule), {.piece = &piece})}});
  return static_cast<std::uint32_t>(slots_.size() - 1);
}

void TreeSyntax::add_shape(const Shape& shape, std::uint32_t type,
                           std::vector<std::uint32_t>& passes_to) {
  if (passes_on(shape)) {
    const std::uint32_t slot = slot_for(shape.pieces[0]);
    if (slot >= grammar_.types.size()) rules_.back().name = shape.name;
    return passes_to.push_back(slot);
  }
  Rule rule{.name = shape.name};
  for (const Piece& piece : shape.pieces) {
    std::string text = std::holds_alternative<LineBreak>(piece.what) ? "\n" : "<>";
    if (const Text* fixed = std::get_if<Text>(&piece.what)) text = fixed->text;
    rule.outline += text;
    if (is_part(piece)) {
      rule.slots.push_back(slot_for(piece));
      text = "<" + slots_[rule.slots.back()].name + ">";
    }
    rule.typed_outline += text;
  }
  rule.kind = rule.slots.empty() ? Kind::literal : Kind::operation;
  const std::uint32_t added = add_rule(std::move(rule), {.shape = &shape});
  slots_[type].rules.push_back(added);
}

void TreeSyntax::list_literals(Slot& slot) const {
  std::set<Bytes> seen;
  const auto add = [&](std::uint32_t rule, const Bytes& word) {
    if (seen.insert(word).second) slot.literals.push_back({rule, word});
  };
  for (const std::uint32_t rule : slot.rules) {
    if (rules_[rule].kind != Kind::literal) continue;
    if (origins_[rule].shape != nullptr) {
      add(rule, rules_[rule].outline);
      continue;
    }
    for (const Integer value : values_of(std::get<Range>(origins_[rule].piece->what))) {
      add(rule, decimal(value));
    }
  }
  std::ranges::sort(slot.literals, {}, [](const Tree& literal) {
    return std::pair(literal.word.size(), BytesView(literal.word));
  });
}

const std::vector<Context>& TreeSyntax::contexts(std::uint32_t slot) const {
  std::call_once(contexts_found_, [this] { contexts_ = find_contexts(*this); });
  return contexts_[slot];
}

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

TreeSyntax::Spans TreeSyntax::spans_of(const Tree& tree) const {
  Spans spans;
  TreeWriter writer(*this, false);
  writer.spans = &spans;
  writer.write(tree);
  const std::size_t helpers = writer.layout().helpers().size();
  for (auto& [node, span] : spans) span = {span.first + helpers, span.second + helpers};
  return spans;
}

Bytes TreeSyntax::spelled(const Tree& tree) const {
  TreeWriter writer(*this, false);
  writer.write(tree);
  return writer.layout().finish();
}

}  // namespace outvote::shapes
