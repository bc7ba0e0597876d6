#pragma once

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
