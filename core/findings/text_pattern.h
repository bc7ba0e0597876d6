#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/byte_class.h"
#include "core/model/record.h"

namespace outvote {

/// A trigger in raw bytes. For a parser that accepts a tab in a string, it has three units: a
/// quote, a control character and a quote. There is room for letters between them, the window is
/// the control character, and deleting that is a cure.
struct TextPattern {
  struct Unit {
    ByteSet values;
    ByteSet gap;  ///< What may stand between this and the unit before it, in any number.
  };
  /// Putting `with` there made the core agree.
  struct Cure {
    /// The numbers are stored.
    enum class Place : std::uint8_t { on_unit, before_unit, on_word };

    std::size_t unit = 0;
    Bytes with;
    Place place = Place::on_unit;  ///< A word is the whole number or name that the unit is in.
  };

  std::vector<Unit> units;
  /// The units in [window_begin, window_end) are the fault, and the others carry it.
  std::size_t window_begin = 0;
  std::size_t window_end = 0;
  ByteSet not_before;  ///< What makes the core agree if it stands right before the window.
  ByteSet not_after;
  std::vector<Cure> cures;
  Bytes missing_end;  ///< If the core is cut short: the byte that completes it.

  /// Just `core`, each byte with its `leeway` if that is given. It has no window and no cure.
  static TextPattern of(BytesView core, std::span<const ByteSet> leeway = {});

  /// Firm if `text` holds all of it, and loose if it holds the window.
  Match match(BytesView text) const;
  /// False if no text that is made of `bytes` matches. Far quicker than `match`.
  bool could_match(const ByteSet& bytes) const;
  /// `text` with a cure at every place that matches, and then at each alone.
  std::vector<Bytes> healed(BytesView text) const;
  /// The same with room for anything between its units.
  TextPattern spread() const;

  /// For people. `core` must be the text that it was made from.
  std::string render(BytesView core) const;
};

/// The start and the end of the number, or else the name, that holds the letter or digit at `at`.
std::pair<std::size_t, std::size_t> word_around(BytesView text, std::size_t at);

/// `text` with a mark in place of each run of bytes that could be otherwise, so that cores which
/// differ only in those have one skeleton. Without `leeway`, that goes for digits.
Bytes skeleton_of(BytesView text, std::span<const ByteSet> leeway);

}  // namespace outvote
