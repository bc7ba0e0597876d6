#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/member.h"

namespace outvote {

enum class CompareAs : std::uint8_t { bytes, text, json, status };

struct Rounding {
  std::string path;
  int digits = 0;  ///< Significant decimal digits.
};

struct Replacement {
  std::string pattern;  ///< RE2 syntax.
  std::string with;     ///< May hold \1 to \9.
  bool lower_case =
      false;  ///< In place of `with`: the match, with its ASCII letters in lower case.
  std::vector<std::string> at = {};  ///< Under `json`: only at or below these paths, if any.
};

/// When two answers are equal. Each option maps an answer to a canonical form, so equality is
/// always an equivalence relation.
///
/// Paths are JSON Pointers in which `*` stands for any one step and `**` for any number.
struct ComparePolicy {
  CompareAs as = CompareAs::bytes;
  std::vector<std::string> ignore;
  std::vector<std::string> unordered;  ///< Arrays whose order does not matter.
  std::vector<Rounding> round;         ///< Applies to all numbers at or below the path.
  std::vector<std::string> doubles;    ///< Numbers at or below are compared as IEEE doubles.
  std::vector<std::string> nan;        ///< Every spelling of NaN at or below is one value.
  std::vector<Replacement> replace;    ///< In order, to a text or to JSON's strings.
  /// If set, errors are equal only if this regex extracts the same class from their texts: its
  /// first group, or else the whole match.
  std::optional<std::string> error_class;
  /// Under `json`: toml-test's tagged floats, booleans, dates and times count by their value.
  bool toml_tags = false;
  /// Under `json`: in a value that is a list, an element that is an object with one of these keys
  /// set gives no answer. The other elements are still voted on.
  std::vector<std::string> abstention_keys;
  /// If any are given, errors are equal only if their texts, as JSON, are alike at these pointers.
  std::vector<std::string> error_fields = {};
  /// Answers start with their HTTP status, which must be alike too.
  bool http_status = false;
  /// Under `json`: the arrays whose order does not matter once an answer is marked as unordered.
  std::vector<std::string> unordered_if_marked = {""};
};

struct Fraction {
  std::uint32_t numerator = 2;
  std::uint32_t denominator = 3;
};

/// What the grammar's word counts for, on an input that it forbids.
enum class GrammarRole : std::uint8_t {
  advise,  ///< Blame for refusing the input is never strong.
  decide,  ///< The input must be refused.
  ignore,
};

struct VotePolicy {
  Fraction majority;
  std::optional<std::size_t> reference;  ///< An index into the panel, or on into `left_out`.
  /// Optional members that could not start. They are absent from every vote.
  std::vector<Member> left_out = {};
};

}  // namespace outvote
