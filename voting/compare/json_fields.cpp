#include "voting/compare/json_fields.h"

#include <algorithm>

#include "core/json/escape.h"
#include "core/json/pointer.h"

namespace outvote::json {
namespace {

/// One of the compared values, as it stands at the current field.
struct Side {
  std::size_t index;
  std::optional<Value> value;
};

/// How far the walk has come through one side's array or object.
struct Cursor {
  std::size_t side;
  Value::Iterator next;
  Value::Iterator end;
};

bool same_text(const Side& a, const Side& b) {
  if (!a.value || !b.value) return !a.value && !b.value;
  return a.value->text() == b.value->text();
}

/// The key of the next field; empty in arrays. Nothing if all cursors are at their ends.
std::optional<std::string_view> least_key(const std::vector<Cursor>& cursors) {
  std::optional<std::string_view> least;
  for (const Cursor& cursor : cursors) {
    if (cursor.next == cursor.end) continue;
    const std::string_view key = (*cursor.next).escaped_key();
    if (!least || key < *least) least = key;
  }
  return least;
}

void take_field(std::vector<Cursor>& cursors, std::string_view key, std::vector<Side>& out) {
  out.clear();
  for (Cursor& cursor : cursors) {
    out.push_back({cursor.side, std::nullopt});
    if (cursor.next == cursor.end || (*cursor.next).escaped_key() != key) continue;
    out.back().value = *cursor.next;
    ++cursor.next;
  }
}

bool all_same(const std::vector<Side>& sides) {
  const auto as_first = [&](const Side& side) { return same_text(side, sides.front()); };
  return std::all_of(sides.begin() + 1, sides.end(), as_first);
}

/// Descends into all values in step. Its functions return false once the visitor has had enough.
class FieldWalk {
 public:
  FieldWalk(std::size_t count, const PathRules& rules, const FieldVisitor& visit) : visit_(visit) {
    field_.groups.resize(count);
    walk_.start(rules);
  }

  /// `sides` are in one group so far. A group is named by the index of its first side.
  bool compare(const std::vector<Side>& sides) {
    bool parted = false;
    for (const Side& side : sides) {
      const auto agrees = [&](const Side& other) { return agree_here(side, other); };
      field_.groups[side.index] = std::find_if(sides.begin(), sides.end(), agrees)->index;
      parted |= field_.groups[side.index] != sides.front().index;
    }
    if (parted && !report(sides)) return false;
    if (!descend(sides, Kind::object)) return false;
    if (!walk_.here().unordered && !descend(sides, Kind::array)) return false;
    for (const Side& side : sides) field_.groups[side.index] = sides.front().index;
    return true;
  }

 private:
  bool agree_here(const Side& a, const Side& b) const {
    if (!a.value || !b.value || a.value->kind() != b.value->kind()) return same_text(a, b);
    const Kind kind = a.value->kind();
    const bool has_fields =
        kind == Kind::object || (kind == Kind::array && !walk_.here().unordered);
    return has_fields || same_text(a, b);
  }

  bool report(const std::vector<Side>& sides) {
    field_.values.assign(field_.groups.size(), std::nullopt);
    for (const Side& side : sides) field_.values[side.index] = side.value;
    field_.unordered = walk_.here().unordered;
    return visit_(field_);
  }

  bool descend(const std::vector<Side>& sides, Kind kind) {
    std::vector<Cursor> cursors;
    for (const Side& side : sides) {
      if (!side.value || side.value->kind() != kind) continue;
      cursors.push_back({side.index, side.value->begin(), side.value->end()});
    }
    if (cursors.size() < 2) return true;
    std::vector<Side> children;
    for (std::size_t index = 0; const auto key = least_key(cursors); ++index) {
      take_field(cursors, *key, children);
      if (all_same(children)) continue;
      const std::size_t parent_size = field_.pointer.size();
      if (kind == Kind::object) {
        walk_.enter_member(*key);
        append_step(field_.pointer, unescape(*key));
      } else {
        walk_.enter_element(index);
        append_step(field_.pointer, std::to_string(index));
      }
      if (!compare(children)) return false;
      field_.pointer.resize(parent_size);
      walk_.leave();
    }
    return true;
  }

  const FieldVisitor& visit_;
  PathWalk walk_;
  Field field_;
};

}  // namespace

void visit_differing_fields(std::span<const Value> values, const PathRules& rules,
                            const FieldVisitor& visit) {
  std::vector<Side> sides;
  sides.reserve(values.size());
  for (const Value value : values) sides.push_back({sides.size(), value});
  FieldWalk(values.size(), rules, visit).compare(sides);
}

}  // namespace outvote::json
