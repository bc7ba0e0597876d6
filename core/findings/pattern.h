#pragma once

#include <set>

#include "core/model/byte_class.h"
#include "core/reduce/input_tree.h"

namespace outvote {

/// How well an input fits a trigger, before any experiment.
enum class Match : std::uint8_t {
  none,
  loose,  ///< It holds the fixed parts of the trigger, but not as the trigger has them.
  firm,
};

/// What triage knows a core's cause by in other inputs, and how to take it out of them. A match
/// alone proves nothing: a case is traced to the core only if a repair cures it.
///
/// For a parser that accepts a tab in a string, it has one need of three units: a quote, a control
/// character and a quote, with room for letters between them. Its repair puts a letter in the place
/// of the control character. For `LEFT(<any Text>, -1)` it needs one node, with `-1` as the second
/// operand, and its repair puts `0` there.
struct Pattern {
  struct Unit {
    ByteSet values;
    ByteSet gap;  ///< What may stand between this and the unit before it, in any number.
  };

  /// Something that one branch of the input must hold: a node of some rule, or else some text.
  struct Need {
    std::string branch;  ///< Its name.
    std::string rule;    ///< A node's outline, or a rule that a generator says it used.
    /// For each of the node's operands, the texts that will do. None if any will.
    std::vector<std::set<Bytes>> operands;
    std::vector<Unit> units;
    /// Its node only shows a value, as `print(-7)` does. Any wrong value passes through such a
    /// node, so with another operand it does not fit even loosely.
    bool is_exact = false;
  };

  /// Putting `with` in that place made the pair agree on the core.
  struct Repair {
    /// The numbers are stored.
    enum class Place : std::uint8_t { character, before, word, end, operand, node };

    std::size_t need = 0;
    Place place = Place::character;
    std::size_t index = 0;  ///< Of a unit or an operand.
    Bytes with;

    bool operator==(const Repair&) const = default;
  };

  std::vector<Need> needs;      ///< With none, it matches nothing.
  std::vector<Repair> repairs;  ///< The one that changes the answers least comes first.
  /// A repair writes a node's right value in its place, so the fault is within that node.
  bool is_pinned = false;

  /// Each of the tree's branches as it is, but with room for anything between its characters.
  static Pattern spread(const InputTree& tree);

  Match match(const InputTree& tree) const;

  /// Whether its fault is pinned, and in no construct that `other` repairs. The repair of `raise 6`
  /// cures `raise (2 % 3)` too, but if `raise 2` does as well, then it is the `%` that goes wrong.
  bool is_apart_from(const Pattern& other) const;

  /// Whether the tree surely lacks its cause: it does not match, and no repair of a node has a
  /// place in it. The nodes that only show a wrong value may be other ones.
  bool is_absent_from(const InputTree& tree) const;

  /// What may send its text through other code, though no experiment can tell. That is the sign
  /// that starts its word, as the `-` for `6` in `[-60]`, or the form of its first literal, as
  /// `0a0` for `1e3`. Empty unless it stands in just one place. A bracket or a separator is no such
  /// sign.
  Bytes spelling_in(const InputTree& tree) const;

  /// Which places a repair is made in. Each is wider than the one before it.
  enum class Reach : std::uint8_t {
    whole,  ///< Where all of its need stands.
    near,   ///< Where it has the fixed neighbours that it has in the core.
    any,    ///< Wherever the need fits loosely.
  };

  /// The repair at each place, in order.
  Edit sites(const InputTree& tree, const Repair& repair, Reach reach) const;
};

/// As `Trigger::pattern` holds it. No bytes stand for the pattern with no needs.
Bytes encode(const Pattern& pattern);

/// Throws an Error for bytes that `encode` did not give.
Pattern decode_pattern(BytesView bytes);

/// `text` with a mark in place of each number and of each long run of one byte, so that cores which
/// differ only in the sizes of those have one skeleton.
Bytes skeleton_of(BytesView text);

}  // namespace outvote
