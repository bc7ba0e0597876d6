// A memoising top-down parser that keeps one reading for each slot, start and end. Left recursion
// is read by going over a position again until nothing more matches there.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/inputs/shapes/layout.h"
#include "core/inputs/shapes/tree_syntax.h"

namespace outvote::shapes {
namespace {

constexpr std::size_t most_steps = 2'000'000;
constexpr unsigned most_nesting = 200;
constexpr std::size_t most_digits = 20;
constexpr std::string_view white_space = " \t\r\n";

using NodeId = std::uint32_t;
using LinkId = std::uint32_t;
constexpr LinkId no_link = UINT32_MAX;

class TreeParser {
 public:
  TreeParser(const TreeSyntax& syntax, BytesView text)
      : syntax_(syntax), text_(text), rounds_(text.size() + 1) {}

  std::optional<Tree> run() {
    for (const NodeId id : readings(0, 0)) {
      if (after_white_space(nodes_[id].end) == text_.size()) return build(id);
    }
    return std::nullopt;
  }

 private:
  struct Node {
    std::uint32_t rule;
    std::size_t begin;
    std::size_t end;
    LinkId last_part;
  };
  struct Link {
    NodeId node;
    LinkId previous;
  };
  /// A node that has been read up to `at`.
  struct Partial {
    std::size_t at;
    LinkId last_part = no_link;
    std::vector<BytesView> labels;
  };
  struct Entry {
    std::vector<NodeId> readings;
    unsigned round = 0;
    bool open = false;
  };
  /// How far the work on one position has come.
  struct Round {
    unsigned number = 1;
    bool under_way = false;
    bool recursed = false;
    bool grew = false;
  };

  std::vector<NodeId> readings(std::uint32_t slot, std::size_t at) {
    Entry& entry = entries_[at * syntax_.slots().size() + slot];
    Round& round = rounds_[at];
    round.recursed |= entry.open;
    if (entry.round == round.number || steps_ > most_steps || nesting_ > most_nesting) {
      return entry.readings;
    }
    const bool outermost = !std::exchange(round.under_way, true);
    ++nesting_;
    do {
      if (outermost && round.recursed && round.grew) ++round.number;
      if (outermost) round.recursed = round.grew = false;
      entry.round = round.number;
      entry.open = true;
      for (const std::uint32_t rule : syntax_.slots()[slot].rules) read_rule(rule, at, entry);
      entry.open = false;
    } while (outermost && round.recursed && round.grew);
    --nesting_;
    if (outermost) round.under_way = false;
    return entry.readings;
  }

  void read_rule(std::uint32_t rule, std::size_t at, Entry& entry) {
    ++steps_;
    const auto [shape, piece] = syntax_.origin(rule);
    for (const Partial& whole : shape != nullptr ? read_shape(rule, at) : read_piece(*piece, at)) {
      const auto ends_alike = [&](NodeId id) { return nodes_[id].end == whole.at; };
      if (std::ranges::any_of(entry.readings, ends_alike)) continue;
      entry.readings.push_back(static_cast<NodeId>(nodes_.size()));
      nodes_.push_back({rule, at, whole.at, whole.last_part});
      rounds_[at].grew = true;
    }
  }

  std::vector<Partial> read_shape(std::uint32_t rule, std::size_t at) {
    const std::vector<Piece>& pieces = syntax_.origin(rule).shape->pieces;
    const Text* opening = pieces.empty() ? nullptr : std::get_if<Text>(&pieces[0].what);
    if (opening != nullptr && !text_.substr(at).starts_with(opening->text)) return {};
    std::vector<Partial> partials{{at}};
    auto slot = syntax_.rules()[rule].slots.begin();
    for (std::size_t index = 0; index < pieces.size() && !partials.empty(); ++index) {
      if (is_part(pieces[index])) {
        partials = with_part(partials, *slot++, pieces[index].labelled);
        continue;
      }
      const bool starts_line =
          index > 0 && std::holds_alternative<LineBreak>(pieces[index - 1].what);
      std::erase_if(partials, [&](Partial& one) {
        return (starts_line && !lines_up(pieces[index], at, one.at)) ||
               !pass(pieces[index], starts_line, one);
      });
    }
    return partials;
  }

  std::size_t indentation_at(std::size_t at) const {
    const std::size_t line = at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
    return indentation(text_.substr(line)).size();
  }

  /// Whether `piece` can start the line at `at`, in a shape that starts at `start`. Where blocks
  /// have no closing word, this alone tells which `if` an `else` belongs to.
  bool lines_up(const Piece& piece, std::size_t start, std::size_t at) const {
    const Text* fixed = std::get_if<Text>(&piece.what);
    const std::size_t own = fixed != nullptr ? indentation(fixed->text).size() : 0;
    return fixed == nullptr || own == fixed->text.size() ||
           indentation_at(at) == indentation_at(start) + own;
  }

  /// Moves past a piece that is no part. A line break takes the next line's indentation along.
  bool pass(const Piece& piece, bool starts_line, Partial& partial) const {
    if (const Repeat* repeat = std::get_if<Repeat>(&piece.what)) {
      return pass(partial.labels[repeat->label], partial);
    }
    if (const Text* fixed = std::get_if<Text>(&piece.what)) {
      const BytesView text = fixed->text;
      return pass(starts_line ? text.substr(indentation(text).size()) : text, partial);
    }
    partial.at = after_white_space(partial.at);
    return true;
  }

  bool pass(BytesView text, Partial& partial) const {
    const bool there = text_.substr(partial.at).starts_with(text);
    if (there) partial.at += text.size();
    return there;
  }

  std::vector<Partial> with_part(const std::vector<Partial>& partials, std::uint32_t slot,
                                 bool labelled) {
    std::vector<Partial> longer;
    for (const Partial& partial : partials) {
      for (const NodeId id : readings(slot, partial.at)) {
        ++steps_;
        const std::size_t end = nodes_[id].end;
        if (std::ranges::count(longer, end, &Partial::at) > 0) continue;
        links_.push_back({id, partial.last_part});
        longer.push_back({end, static_cast<LinkId>(links_.size() - 1), partial.labels});
        if (labelled) longer.back().labels.push_back(text_.substr(partial.at, end - partial.at));
      }
    }
    return longer;
  }

  std::vector<Partial> read_piece(const Piece& piece, std::size_t at) {
    if (const Hole* hole = std::get_if<Hole>(&piece.what)) return read_list(*hole, at);
    if (const Range* range = std::get_if<Range>(&piece.what)) return read_number(*range, at);
    const auto* declaration = std::get_if<Declaration>(&piece.what);
    const std::size_t kind =
        declaration != nullptr ? declaration->kind : std::get<Variable>(piece.what).kind;
    Partial name{at};
    if (!pass(name_prefix(syntax_.grammar(), kind), name)) return {};
    const std::size_t digits = name.at;
    while (name.at < text_.size() && is_digit(text_[name.at])) ++name.at;
    // A name is declared where it first stands, which tells `x = 1` from the same as an assignment.
    if (name.at == digits || is_first(at, name.at) != (declaration != nullptr)) return {};
    return {name};
  }

  bool is_first(std::size_t begin, std::size_t end) const {
    const BytesView name = text_.substr(begin, end - begin);
    std::size_t at = text_.find(name);
    while (at < begin && is_digit(text_[at + name.size()])) at = text_.find(name, at + 1);
    return at == begin;
  }

  std::vector<Partial> read_number(const Range& range, std::size_t at) const {
    std::vector<Partial> numbers;
    const bool negative = text_.substr(at).starts_with('-');
    const std::size_t first = at + (negative ? 1 : 0);
    Integer size = 0;
    for (std::size_t end = first; end < text_.size() && is_digit(text_[end]); ++end) {
      if (end - first == most_digits || (end > first && size == 0)) break;
      size = 10 * size + (text_[end] - '0');
      const Integer value = negative ? -size : size;
      if (value < range.low || value > range.high || (negative && size == 0)) continue;
      numbers.push_back({end + 1});
    }
    return numbers;
  }

  std::vector<Partial> read_list(const Hole& hole, std::size_t at) {
    const List& list = *hole.list;
    const Piece separator = list.separator ? Piece{Text{*list.separator}} : Piece{LineBreak{}};
    std::vector<Partial> lists;
    std::vector<Partial> partials{{at}};
    for (std::uint32_t count = 0; !partials.empty(); ++count) {
      if (count >= list.least) std::ranges::copy(partials, std::back_inserter(lists));
      if (count == list.most) break;
      if (count > 0) {
        std::erase_if(partials, [&](Partial& one) {
          return !pass(separator, false, one) ||
                 (!list.separator && indentation_at(one.at) != indentation_at(at));
        });
      }
      partials = with_part(partials, static_cast<std::uint32_t>(hole.type), false);
    }
    return lists;
  }

  std::size_t after_white_space(std::size_t at) const {
    return std::min(text_.find_first_not_of(white_space, at), text_.size());
  }

  Tree build(NodeId id) const {
    const Node& node = nodes_[id];
    Tree tree{node.rule};
    if (syntax_.rule(tree).slots.empty()) {
      const bool fixed = syntax_.origin(node.rule).shape != nullptr;
      tree.word =
          fixed ? syntax_.rule(tree).outline : text_.substr(node.begin, node.end - node.begin);
    }
    for (LinkId link = node.last_part; link != no_link; link = links_[link].previous) {
      tree.parts.push_back(build(links_[link].node));
    }
    std::ranges::reverse(tree.parts);
    return tree;
  }

  const TreeSyntax& syntax_;
  BytesView text_;
  std::vector<Round> rounds_;  ///< By position.
  std::unordered_map<std::size_t, Entry> entries_;
  std::vector<Node> nodes_;
  std::vector<Link> links_;
  std::size_t steps_ = 0;
  unsigned nesting_ = 0;
};

BytesView without_line_end(BytesView text) {
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

}  // namespace

std::optional<Tree> TreeSyntax::parse_leniently(BytesView text) const {
  text = without_line_end(text);
  const BytesView epilogue = without_line_end(grammar_.epilogue);
  const std::size_t frame = grammar_.prologue.size() + epilogue.size();
  if (text.size() < frame || !text.starts_with(grammar_.prologue)) return std::nullopt;
  text = text.substr(grammar_.prologue.size(), text.size() - frame);
  for (const Helper& helper : grammar_.helpers) {
    if (text.starts_with(helper.text)) text.remove_prefix(helper.text.size());
  }
  return TreeParser(*this, text).run();
}

std::optional<Tree> TreeSyntax::parse(BytesView text) const {
  std::optional<Tree> tree = parse_leniently(text);
  text = without_line_end(text);
  // The parser heeds neither scopes nor all white space, so its reading may be a wrong one.
  if (!tree || without_line_end(spelled(*tree)) != text || !write(*tree)) return std::nullopt;
  return tree;
}

}  // namespace outvote::shapes
