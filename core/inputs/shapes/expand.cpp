#include "core/inputs/shapes/expand.h"

#include <algorithm>

#include "core/inputs/choices.h"
#include "core/inputs/random.h"
#include "core/inputs/shapes/layout.h"
#include "core/inputs/shapes/scope.h"

namespace outvote::shapes {
namespace {

/// Keeps a long chain of types from overflowing the stack.
constexpr unsigned max_nesting = 200;
/// How often another shape is drawn when the chosen one does not fit, before the cheapest is taken.
constexpr int max_draws = 48;

constexpr std::uint64_t impossible = UINT64_MAX;

std::uint64_t cost_under(const Shape& shape, Conditions conditions) {
  for (const Way& way : shape.ways) {
    if ((way.needs & ~conditions) == 0) return way.cost;
  }
  return impossible;
}

/// Null if none can be finished.
const Shape* cheapest(const Type& type, Conditions conditions) {
  const Shape* best = nullptr;
  std::uint64_t least = impossible;
  for (const Shape& shape : type.shapes) {
    if (shape.ways[0].cost >= least) break;
    if (const std::uint64_t cost = cost_under(shape, conditions); cost < least) {
      best = &shape;
      least = cost;
    }
  }
  return best;
}

/// The shape at `point` of 2^32.
const Shape& shape_at(const Type& type, std::uint64_t point) {
  const auto weight = static_cast<std::uint64_t>(Integer{point} * type.weight_sums.back() >> 32);
  return type.shapes[std::ranges::upper_bound(type.weight_sums, weight) - type.weight_sums.begin()];
}

/// One attempt at a case. How many choices a hole reads depends on its type alone, never on the
/// scope or the depth, so that a span means the same wherever it is put.
class Expansion {
 public:
  /// Past `room` bytes it makes no more choices. Past `max_size` its text is no longer exact.
  Expansion(const Grammar& grammar, std::size_t room, std::size_t max_size, Bytes& bytes,
            Trace* trace, const Redrawing* redrawing)
      : grammar_(grammar),
        room_(room),
        max_size_(max_size),
        bytes_(bytes),
        choices_(bytes, trace != nullptr ? &trace->spans : nullptr),
        trace_(trace),
        redrawing_(redrawing) {}

  Bytes run() {
    write_type(0);
    return layout_.finish();
  }

  std::size_t used() const { return choices_.used(); }

 private:
  bool is_full() const { return out_.size() >= room_ || nesting_ > max_nesting; }

  /// Zeroes the choices that were read since `used()` gave `start`.
  void overrule(std::size_t start) {
    std::fill(bytes_.begin() + start, bytes_.begin() + choices_.used(), '\0');
  }

  /// Whether a recursive shape may come here: always at the top, never at the full depth.
  bool may_recurse() {
    const std::size_t start = used();
    if (choices_.chance(grammar_.depth - std::min(depth_, grammar_.depth), grammar_.depth)) {
      return true;
    }
    overrule(start);
    return false;
  }

  const Shape& choose(std::size_t index) {
    const Type& type = grammar_.types[index];
    if (type.shapes.size() == 1) return type.shapes[0];
    const std::size_t start = used();
    const bool recurse = type.recursive && may_recurse();
    if (is_full()) {
      draw_point(type);
      overrule(start);
      return *cheapest(type, scope_.conditions());
    }
    // A swarm that lacks the common leaves must not make up for them with larger cases.
    bool may_grow = true;
    const auto is_unwanted = [&](const Shape* shape) {
      may_grow &= shape->recursive;
      return (shape->recursive && !may_grow) ||
             redrawing_->omissions.leave_out(index << 32 | (shape - type.shapes.data()));
    };
    const auto draw = [&] { return fitting_shape(type, draw_point(type), recurse); };
    return *choices_.kept(redrawing_, draw, is_unwanted);
  }

  /// Of 2^32.
  std::uint64_t draw_point(const Type& type) {
    const std::uint64_t total = type.weight_sums.back();
    const unsigned bits = total <= 32 ? 8 : total <= 8192 ? 16 : 32;
    return choices_.up_to((std::uint64_t{1} << bits) - 1) << (32 - bits);
  }

  /// Drawing again, rather than among those that fit, gives the same shape when fewer fit.
  const Shape* fitting_shape(const Type& type, std::uint64_t point, bool recurse) const {
    const Conditions conditions = scope_.conditions();
    Random random(point);
    for (int left = point == 0 ? 0 : max_draws; left > 0; --left, point = random.next() >> 32) {
      const Shape& shape = shape_at(type, point);
      if (shape.recursive && !recurse) continue;
      if (cost_under(shape, conditions) != impossible) return &shape;
    }
    return cheapest(type, conditions);
  }

  void write_type(std::size_t type) {
    const std::size_t span = choices_.open(static_cast<std::uint32_t>(2 * type));
    const Shape& shape = choose(type);
    if (trace_ != nullptr && !shape.name.empty()) trace_->shapes.push_back(shape.name);
    const unsigned deeper = shape.recursive ? 1 : 0;
    depth_ += deeper;
    ++nesting_;
    write_shape(shape);
    --nesting_;
    depth_ -= deeper;
    choices_.close(span);
  }

  void write_shape(const Shape& shape) {
    const std::size_t outer_names = scope_.size();
    const std::size_t outer_pending = pending_.size();
    std::vector<std::string> labels;
    for (const Piece& piece : shape.pieces) {
      const std::size_t start = out_.size();
      std::visit(
          [&]<typename What>(const What& what) {
            if constexpr (!std::is_same_v<What, Repeat>) {
              write(what);
            } else if (out_.size() <= max_size_) {  // Nested repeats would grow exponentially.
              out_ += labels[what.label];
            }
          },
          piece.what);
      if (piece.labelled) labels.push_back(out_.substr(std::min(start, out_.size())));
    }
    if (shape.is_block) scope_.cut(outer_names);
    for (std::size_t index = outer_pending; index < pending_.size(); ++index) {
      scope_.declare(pending_[index]);
    }
    pending_.resize(outer_pending);
  }

  void write(const Text& text) { out_ += text.text; }

  void write(const LineBreak& /*line_break*/) { layout_.break_line(); }

  void write(const Range& range) {
    const std::size_t start = used();
    const auto width = static_cast<std::uint64_t>(range.high - range.low);
    // In a short range the ends come up often enough by themselves.
    const std::size_t style = width < 16 ? 7 : choices_.below(8);
    const std::uint64_t offset = choices_.up_to(width);
    const Integer simplest = range.simplest();
    Integer value = simplest + offset;
    if (value > range.high) value = simplest - (value - range.high);
    if (style == 0) value = simplest + offset % 4;
    if (style == 1) value = simplest - offset % 4;
    if (style == 2) value = range.high - offset % 3 / 2;
    if (style == 3) value = range.low + offset % 3 / 2;
    if (is_full()) {
      overrule(start);
      value = simplest;
    }
    out_ += decimal(std::clamp(value, range.low, range.high));
  }

  void write(const Declaration& declaration) {
    const Name name{.kind = declaration.kind, .number = ++names_, .tag = choices_.byte()};
    write(name);
    if (declaration.local) {
      scope_.declare(name);
    } else {
      pending_.push_back(name);
    }
  }

  void write(const Variable& variable) { write(scope_.pick(variable.kind, choices_.byte())); }

  void write(const Name& name) { layout_.write_name(name.kind, name.number); }

  void write(const Hole& hole) {
    const Scope::Entered entered = scope_.enter(hole);
    layout_.indent(hole);
    if (hole.list) {
      write_list(hole.type, *hole.list);
      if (!hole.list->keep) scope_.cut(entered.size);
    } else {
      write_type(hole.type);
    }
    layout_.outdent(hole);
    scope_.leave(entered);
  }

  /// Every item, even one that must be there, starts with a byte that says "one more", and every
  /// list ends with one that does not. So any item can be deleted with its span.
  void write_list(std::size_t type, const List& list) {
    const std::uint32_t spare = list.most - list.least;
    for (std::uint32_t count = 0; spare > 0 || count < list.most; ++count) {
      const std::size_t start = used();
      const std::size_t span = choices_.open(static_cast<std::uint32_t>(2 * type + 1));
      const bool wanted = spare > 0 && choices_.chance(spare, spare + 1);
      const bool fits = count < list.most && !is_full() &&
                        cheapest(grammar_.types[type], scope_.conditions()) != nullptr;
      if (count >= list.least && !(wanted && fits)) {
        overrule(start);
        if (trace_ != nullptr) trace_->spans.resize(span);
        if (count == 0) layout_.note_empty_list();
        return;
      }
      if (count > 0) layout_.separate(list);
      write_type(type);
      choices_.close(span);
    }
    if (list.most == 0) layout_.note_empty_list();
  }

  const Grammar& grammar_;
  std::size_t room_;
  std::size_t max_size_;
  Bytes& bytes_;
  Choices choices_;
  Trace* trace_;
  const Redrawing* redrawing_;

  Layout layout_{grammar_};
  Bytes& out_ = layout_.text();
  Scope scope_;
  std::vector<Name> pending_;  ///< The `new` names of the open shapes.
  std::uint32_t names_ = 0;
  std::uint32_t depth_ = 0;
  unsigned nesting_ = 0;
};

}  // namespace

Bytes expand(const Grammar& grammar, std::size_t max_size, Bytes& choices, Trace* trace,
             const Redrawing* redrawing) {
  // Closing the open holes takes room too. How much shows only afterwards, so a case that comes out
  // too long is made again with less room.
  for (std::size_t room = max_size;;) {
    if (trace != nullptr) *trace = {};
    Expansion expansion(grammar, room, room == 0 ? SIZE_MAX : max_size, choices, trace, redrawing);
    Bytes text = expansion.run();
    if (text.size() <= max_size || room == 0) {
      choices.resize(expansion.used());
      return text;
    }
    const std::size_t excess = text.size() - max_size;
    room -= std::min(room, std::max(std::min(excess, room / 2), room / 8) + 1);
  }
}

}  // namespace outvote::shapes
