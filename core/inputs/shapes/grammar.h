#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace outvote::shapes {

/// A set of contexts and kinds, as bits numbered by `Grammar::conditions`. A context holds inside
/// the hole that entered it, and a kind holds while one of its names is in scope.
using Conditions = std::uint64_t;

constexpr Conditions condition_bit(std::size_t index) {
  return Conditions{1} << index;
}

/// Wide enough for both signed and unsigned 64-bit bounds.
__extension__ using Integer = __int128;

constexpr std::size_t max_conditions = 64;
constexpr std::size_t max_types = 2000;
constexpr std::uint32_t max_count = 10'000;  ///< Of a weight, and of the items of a list.
constexpr std::uint32_t max_depth = 32;

struct Text {
  std::string text;
};

struct LineBreak {};

struct Range {
  Integer low = 0;
  Integer high = 0;

  /// The value nearest to zero.
  Integer simplest() const { return low > 0 ? low : high < 0 ? high : 0; }
};

struct Declaration {
  std::size_t kind = 0;
  bool local = false;
};

struct Variable {
  std::size_t kind = 0;
};

/// The text of an earlier piece of the same shape.
struct Repeat {
  std::size_t label = 0;
};

struct List {
  std::uint32_t least = 0;
  std::uint32_t most = 6;
  std::optional<std::string> separator;  ///< Nothing: one item a line.
  bool keep = false;
};

struct Hole {
  std::size_t type = 0;
  std::optional<List> list;
  Conditions enter = 0;
  Conditions leave = 0;
  std::string indent;  ///< Of its line within the shape.
};

struct Piece {
  std::variant<Text, LineBreak, Range, Declaration, Variable, Repeat, Hole> what;
  bool labelled = false;  ///< Labels are numbered in the order of their pieces.
};

/// A shape can be finished in about `cost` bytes wherever `needs` holds.
struct Way {
  Conditions needs = 0;
  std::uint64_t cost = 0;

  bool operator==(const Way&) const = default;
};

struct Shape {
  std::string name;  ///< May be empty.
  std::size_t line = 0;
  std::uint32_t weight = 1;
  Conditions contexts = 0;
  std::vector<Piece> pieces;
  bool is_block = false;  ///< Has a `local` or a `keep`.

  // Filled in by `analyse`.
  std::vector<Way> ways;   ///< Cheapest first. Empty if it can never be chosen.
  bool recursive = false;  ///< Counts against the depth.
};

struct Type {
  std::string name;      ///< Empty for a list of values.
  std::size_t line = 0;  ///< Of its definition.
  std::vector<Shape> shapes;

  // Filled in by `analyse`, which also drops the shapes that cannot be chosen and sorts the rest,
  // cheapest first.
  std::vector<std::uint64_t> weight_sums;  ///< Of the shapes up to and including each.
  bool recursive = false;                  ///< Has a recursive shape.
};

/// A part of the prologue that only the cases which use it have.
struct Helper {
  std::vector<std::string> words;  ///< Any of them is a use.
  std::string text;
};

/// A shapes file. The first type makes the case.
struct Grammar {
  std::string origin;  ///< The file, for messages.
  std::vector<Type> types;
  std::vector<std::string> conditions;
  std::string prologue;
  std::vector<Helper> helpers;  ///< They follow `prologue`.
  std::string epilogue;
  std::uint32_t depth = 6;

  /// The text of the helpers that `body` uses, and of the earlier ones that those use.
  std::string helpers_for(std::string_view body) const;

  /// Throws an Error that names the file and `line`.
  [[noreturn]] void fail(std::size_t line, const std::string& message) const;
};

std::string decimal(Integer value);

/// Reads the text of a shapes file, with LF line ends. Throws an Error that starts with `origin`
/// and the line.
Grammar parse(std::string_view text, std::string origin);

/// Throws an Error if some type cannot end, or the first cannot end where nothing is in scope.
/// Takes no notice of weights.
void check_endings(Grammar grammar);

/// Works out where and how cheaply each shape can be finished, so that generation never has to go
/// back. Returns false if the shapes of weight 0 leave no way to make a case.
bool analyse(Grammar& grammar);

}  // namespace outvote::shapes
