#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/model/example.h"
#include "core/model/member.h"
#include "core/model/regex.h"
#include "core/model/ruling.h"

namespace outvote {

/// Whether `name` is that rule of a grammar, in any case, or that shape or a group that holds it.
/// The rule of a part, such as "query:number", may be named without the part.
bool names_rule(std::string_view name, std::string_view rule);

/// Tells which inputs a ruling on a class is about. Threads may share it.
class ClassMatcher {
 public:
  /// Throws an Error for a bad regular expression.
  explicit ClassMatcher(const InputClass& inputs);

  bool needs_rules() const { return !uses_.empty(); }

  /// The conditions on the input. `rules` are those that it uses.
  bool holds(const Case& subject, std::span<const std::string> rules) const;

  /// Those of `members` that meet the condition on the error's text: all, if there is none.
  MemberList with_error(const Example& example, MemberList members) const;

 private:
  bool is_found_in(const Case& subject) const;

  std::string part_;
  std::optional<Regex> matches_;
  std::string uses_;
  std::optional<Regex> error_;
};

/// Picks, from a thousand classes, the few that are worth holding an input against.
class ClassSieve {
 public:
  /// Each is known by its key.
  explicit ClassSieve(const std::map<std::size_t, InputClass>& classes);

  /// The keys of those that hold the input, and perhaps of others, the highest first.
  std::vector<std::size_t> candidates(const Case& subject) const;

 private:
  std::vector<std::size_t> with_pattern_;
  std::vector<std::size_t> without_pattern_;
  std::optional<RegexSet> patterns_;
};

}  // namespace outvote
