#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/inputs/abnf/grammar.h"

namespace outvote::abnf {

struct Token {
  enum class Kind : std::uint8_t {
    name,
    defined_as,  ///< `=` or `=/`.
    repeat,      ///< Such as `2`, `*` or `1*3`.
    string,      ///< With its quotes, and its `%s` or `%i`.
    number,      ///< Such as `%x30-39`. Its digits are not checked yet.
    prose,       ///< With its angle brackets.
    mark,        ///< Any other character, whether ABNF knows it or not.
  };

  Kind kind = Kind::mark;
  std::string_view text;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  bool starts_line = false;
};

/// The tokens of `text`, which they point into, without comments and an RFC's page furniture.
/// Never fails: what is no ABNF becomes a mark, for the parser to refuse.
std::vector<Token> tokenise(std::string_view text);

/// Adds the right-hand side of one rule to `grammar`. `place` is that of the rule's name, and
/// `column` the one past which its further lines must be indented, if any.
/// Throws an Error for a fault of syntax.
NodeId parse_elements(Grammar& grammar, std::span<const Token> tokens, Place place,
                      std::optional<std::uint32_t> column);

/// Says why `token` has no place in ABNF, or none where it stands.
std::string unexpected(const Token& token);

/// Where they are ignored, what the file does not spell out is prose.
enum class Overrides : std::uint8_t { applied, ignored };

/// The rules of the file, the overrides and the core rules, with `start` set but nothing linked.
/// Throws an Error that names the line of a fault.
Grammar read_grammar(const GrammarConfig& config, Overrides use = Overrides::applied);

}  // namespace outvote::abnf
