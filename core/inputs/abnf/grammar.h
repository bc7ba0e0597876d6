#pragma once

#include <bitset>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/inputs/abnf/abnf.h"

namespace outvote::abnf {

using NodeId = std::uint32_t;
using RuleId = std::uint32_t;

inline constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::size_t most_nodes = 200'000;
inline constexpr std::uint32_t largest_count = 1'000'000;

/// The bytes in [begin, end) of a text match one rule.
struct TextPart {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<RuleId> rule;  ///< Nothing for an item of a repetition.
};

/// Where something was written.
struct Place {
  std::uint32_t source = 0;  ///< An index into `Grammar::sources`.
  std::uint32_t line = 0;    ///< 0 if the source names its own line, as an override's does.
};

struct Node {
  enum class Kind : std::uint8_t {
    alternation,
    concatenation,
    repetition,  ///< Of its child, from `low` to `high` times. An option is one too.
    reference,   ///< To `name`. Once linked, `rule` is set and its child is that rule's body.
    literal,     ///< `values`, one after another.
    range,       ///< One value from `low` to `high`.
    prose,       ///< `name` holds the text.
  };

  Kind kind = Kind::literal;
  Place place;
  std::vector<NodeId> children;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  RuleId rule = 0;
  std::string name;
  std::u32string values;
  bool any_case = false;  ///< Of a literal: it holds letters, and they match in either case.
  /// Once linked: the values that its text can start with, each as `start_index` gives it.
  std::bitset<256> starts;
};

/// The last index stands for all higher values too.
constexpr std::size_t start_index(char32_t value) {
  return value < 255 ? value : 255;
}

struct Rule {
  std::string name;  ///< As its definition spells it.
  NodeId body = 0;
  Place place;
  bool core = false;
};

/// Rules as a graph of nodes. A value; it does not change once linked.
struct Grammar {
  GrammarEncoding encoding = GrammarEncoding::utf8;
  bool takes_empty_items = false;  ///< In a `#` list, as its recipient must.
  std::vector<std::string> sources;
  std::vector<Node> nodes;
  std::vector<Rule> rules;
  std::map<std::string, RuleId> by_name;  ///< In lower case.
  NodeId start = 0;                       ///< A reference to the start rule.
  /// The nodes that `start` leads to. Only these are linked and checked.
  std::vector<NodeId> reachable;

  /// Throws an Error past `most_nodes`.
  NodeId add(Node node);
  std::optional<RuleId> find(std::string_view name) const;
  /// "; the nearest name is 'NAME'".
  std::string suggest(std::string_view name) const;
  /// "FILE:LINE".
  std::string where(Place place) const;
  /// Throws an Error that starts with `where`.
  [[noreturn]] void fail(Place place, std::string_view message) const;

  void encode(char32_t value, Bytes& out) const;
  std::size_t encoded_size(char32_t value) const;
};

std::string lower_case(std::string_view name);

constexpr bool is_letter(char32_t value) {
  return (value >= 'a' && value <= 'z') || (value >= 'A' && value <= 'Z');
}

/// `letter` must be an ASCII letter.
constexpr char32_t other_case(char32_t letter) {
  return letter ^ 0x20U;
}

inline constexpr char32_t first_surrogate = 0xd800;
inline constexpr char32_t last_surrogate = 0xdfff;

constexpr bool is_surrogate(char32_t value) {
  return value >= first_surrogate && value <= last_surrogate;
}

/// The shortest text that a node can give. Among equals the shallowest derivation counts, so that
/// following the least child always comes to an end.
struct Shortest {
  static constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t size = never;  ///< In bytes.
  std::uint32_t depth = 0;     ///< In nodes.

  bool exists() const { return size != never; }
  auto operator<=>(const Shortest&) const = default;
};

/// By node, for a linked grammar that may not use the `avoided` rules.
std::vector<Shortest> find_shortest(const Grammar& grammar,
                                    const std::vector<RuleId>& avoided = {});

/// Resolves the references that `start` leads to, fills `reachable`, and makes sure that all of it
/// can be generated; otherwise throws an Error with the line. Other rules may have any fault but
/// one of syntax, so that a whole appendix can be pasted.
void link(Grammar& grammar);

}  // namespace outvote::abnf
