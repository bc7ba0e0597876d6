#pragma once

// core/inputs/abnf makes a Generator of an ABNF grammar. Other folders include only this header.
//
// Take `list = "[" *DIGIT "]"`. Choices that are all zero give the shortest member, `[]`, and
// others give such texts as `[407]`. Asked about `[4x]`, it says that this leaves the language at
// offset 2.
// 1. reader.h turns the file into rules: tokens.cpp splits it, elements.cpp parses each right-hand
//    side, and reader.cpp adds the overrides and the core rules such as DIGIT (core.abnf).
// 2. grammar.h is the resulting graph. `link` resolves its names and checks that each rule can end.
// 3. plan.h sets the odds of each alternative and repetition, from the weights and the size limit.
// 4. derivation.h walks the graph by a case's choices, and writes the text.
// 5. recogniser.h goes the other way: it parses any text, to tell whether the grammar allows it and
//    which rules it uses.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/model/generator.h"

namespace outvote {

/// What a grammar's numeric values, such as %xE9, stand for.
enum class GrammarEncoding : std::uint8_t { utf8, bytes };

/// Makes a rule more or less likely, wherever an alternative, option or repetition needs it.
struct RuleWeight {
  std::string rule;
  double weight = 1;   ///< From 0.001 to 1000.
  std::string origin;  ///< "FILE:LINE", for errors.
};

/// Replaces a rule's definition, or adds a rule that the grammar lacks.
struct RuleOverride {
  std::string rule;
  std::string definition;  ///< ABNF: what would follow the `=`.
  std::string origin;      ///< "FILE:LINE", for errors.
};

struct GrammarConfig {
  std::filesystem::path file;
  std::string start;         ///< Empty for the first rule.
  std::string start_origin;  ///< "FILE:LINE", for errors. May be empty.
  GrammarEncoding encoding = GrammarEncoding::utf8;
  std::vector<RuleWeight> weights;
  std::vector<RuleOverride> overrides;
  /// Rules to switch off, in any case. Names that it lacks are ignored: they may be another's.
  std::vector<std::string> avoid;
  std::size_t max_size = 4096;          ///< No case has more bytes.
  std::vector<std::string> word_rules;  ///< Those in whose place it takes words, as a WordTaker.
  std::string word_rules_origin;        ///< "FILE:LINE", for errors.
  bool has_say = true;                  ///< If not, no input is described as outside it.
};

/// A generator of the language of an ABNF grammar (RFC 5234 and 7405), as pasted from an RFC.
/// Its `rules` are those that the start rule can reach, avoided ones too.
/// Throws an Error that names the file and line of what is wrong.
std::shared_ptr<Generator> load_abnf(const GrammarConfig& config);

using GrammarCheck = std::function<std::optional<std::size_t>(BytesView)>;

/// The offset at which an input surely leaves the language of the grammar as its file has it. An
/// override may narrow a rule for the sake of generating, so this ignores overrides, and takes a
/// rule that is prose, or missing, to allow any text. Safe to call from several threads.
GrammarCheck load_abnf_check(const GrammarConfig& config);

}  // namespace outvote
