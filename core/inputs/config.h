#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace outvote {

/// Something that the panel says about one rule or shape.
template <typename Value>
struct RuleSetting {
  std::string name;
  Value value;
  std::string origin;  ///< "FILE:LINE".
};

/// What an input stays while it is mutated and reduced.
enum class TextForm : std::uint8_t { bytes, utf8, json };

struct PartConfig;

/// Where a campaign's cases come from.
struct InputsConfig {
  std::vector<std::filesystem::path> corpus;  ///< Files or folders: run as they are, then mutated.
  std::filesystem::path dictionary;           ///< In AFL's format. Empty for none.
  bool mutate = true;                         ///< Whether the bytes of an input may be changed.
  /// The panel says so itself. Only then are the cases of shapes and of attached generators
  /// damaged.
  bool mutate_is_given = false;
  bool guided = true;
  /// The most bytes that an input is grown to. By default 4096, or the size of the largest corpus
  /// file if that is more.
  std::optional<std::size_t> max_size;
  std::uint32_t round = 4096;  ///< The most cases in a round; at least 1.

  std::filesystem::path grammar;  ///< ABNF. Empty for none.
  std::string start;              ///< Empty for the grammar's first rule.
  std::string start_origin;       ///< "FILE:LINE".
  bool grammar_of_bytes = false;  ///< Its numeric values are bytes, not code points.
  bool grammar_has_say = true;    ///< If not, no input is described as outside it.
  std::vector<std::filesystem::path> shapes;
  std::vector<RuleSetting<double>> weights;
  std::vector<RuleSetting<std::string>> overrides;
  std::vector<std::string> avoid;  ///< Rules and shapes that are switched off.
  std::string avoid_origin;        ///< "FILE:LINE".

  TextForm valid = TextForm::bytes;
  /// If there are any, a case is one text for each, and `corpus` holds such cases.
  std::vector<PartConfig> parts;
  /// Rules of the grammar that may give a word of another part in place of their own text.
  std::vector<std::string> word_rules;
  std::string word_rules_origin;  ///< "FILE:LINE".

  // By default both are as `guided`.
  std::optional<bool> swarm;       ///< Whether steered cases leave out random rules and edits.
  std::optional<bool> skip_known;  ///< Whether they keep clear of the triggers of earlier runs.
};

/// One named part of a panel's cases.
struct PartConfig {
  std::string name;
  InputsConfig inputs;
  std::optional<std::string> default_text;  ///< For a case that lacks the part.
  std::string words_from;                   ///< The name of another part. Empty for none.
};

}  // namespace outvote
