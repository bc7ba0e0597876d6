#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/bytes.h"

namespace re2 {
class RE2;
}

namespace outvote {

/// An RE2 pattern for foreign text: it reads UTF-8 by characters and anything else by bytes, so
/// that `.` never stops at a stray byte. `^` and `$` match at every line. Threads may share it.
class Regex {
 public:
  /// Throws an Error that quotes the pattern and says what is wrong.
  explicit Regex(std::string_view pattern);

  /// Throws an Error if `with` is malformed or names a group that the pattern lacks.
  void check_rewrite(std::string_view with) const;

  void replace_all(Bytes& text, std::string_view with) const;

  bool finds(BytesView text) const;

  /// Of the first match: the first group, or all of it if the pattern has no groups.
  std::optional<BytesView> extract(BytesView text) const;

  /// The groups of the first match. None if there is no match.
  std::vector<BytesView> groups(BytesView text) const;

  /// Of every match, the first group that took part in it.
  std::vector<BytesView> extract_all(BytesView text) const;

  /// Every match, whole.
  std::vector<BytesView> find_all(BytesView text) const;
  int group_count() const;

 private:
  /// Of every match, the first group from `first_group` on that took part in it.
  std::vector<BytesView> scan(BytesView text, int first_group) const;
  const re2::RE2& matcher_for(BytesView text) const;

  std::shared_ptr<const re2::RE2> by_characters_;
  std::shared_ptr<const re2::RE2> by_bytes_;
};

/// Looks for many patterns in one pass over a text. Threads may share it.
class RegexSet {
 public:
  /// Each must make a valid Regex.
  explicit RegexSet(const std::vector<std::string>& patterns);

  /// Appends the index of each pattern that `Regex::finds` in `text`, and perhaps of others.
  void add_candidates(BytesView text, std::vector<std::size_t>& out) const;

 private:
  struct Reading;

  std::shared_ptr<const Reading> by_characters_;
  std::shared_ptr<const Reading> by_bytes_;
};

}  // namespace outvote
