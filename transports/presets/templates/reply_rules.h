#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/json/document.h"
#include "core/model/answer.h"

namespace outvote::templates {

/// A JSON Pointer in which a step `*` stands for any one step.
class Path {
 public:
  /// Throws an Error that says what is wrong.
  explicit Path(std::string_view pointer);

  const std::string& text() const { return text_; }
  const std::vector<std::string>& steps() const { return steps_; }

  /// In the order of the text.
  std::vector<json::Value> find_all(json::Value root) const;
  /// Of duplicate keys, the last.
  std::optional<json::Value> find(json::Value root) const;

 private:
  std::string text_;
  std::vector<std::string> steps_;
};

/// Something in a reply that gives it a status: "POINTER" for any value but null and false, or
/// "POINTER == VALUE" for that one.
struct Mark {
  Status status;
  Path path;
  std::string value;  ///< Compact JSON, or empty.

  /// Throws an Error that says what is wrong.
  static Mark parse(std::string_view text, Status status);

  /// The value that sets it.
  std::optional<json::Value> find(json::Value reply) const;
};

/// Where a reply keeps what matters.
struct ReplyRules {
  /// How a message stands to the request that awaits its reply.
  enum class Id : std::uint8_t { unchecked, same, null, missing, other };

  std::optional<Path> id;
  Path result{""};
  bool result_is_text = false;  ///< A string whose content is the value.
  std::vector<Mark> marks;      ///< The first that is set counts.
  /// For a result that is a list: the marks of one element. They hold for the answer if every
  /// element has one. Otherwise a marked element becomes {"skipped":true} or {"errored":true}.
  std::vector<Mark> part_marks;
  std::vector<Path> messages;   ///< The first that is there explains a mark.
  std::vector<Mark> unordered;  ///< If one is set, the value is marked as unordered.

  /// `expected` is JSON. A string need only hold it, as after a template with "case-{{id}}".
  Id match(json::Value message, std::string_view expected) const;

  /// Nothing if no mark is set.
  std::optional<Answer> read_marks(json::Value reply) const;

  /// Nothing if it has neither a mark nor a result.
  std::optional<Answer> read(json::Value reply) const;
};

}  // namespace outvote::templates
