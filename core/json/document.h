#pragma once

// core/json reads and writes JSON without losing anything that implementations could differ on.
//
// Take `{"a":1.10,"a":12345678901234567890123}`. A common library would keep one of the two
// members, and round its number. A Document keeps both, in order, with the numbers as they are
// written.
// - parser.cpp reads a text into a Document, and document.cpp walks and writes one.
// - escape.h and number.h give each string and each number one spelling, so `1.10` and `1.1`
//   compare equal.
// - pointer.h splits and builds JSON Pointers such as `/a/0`.
// - edit.h writes a value with some of its parts changed, for mutation and triage.
// - portable.h tells whether a value would trouble an ordinary JSON reader, as this one would.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/bytes.h"

namespace outvote::json {

/// The most arrays and objects that may be open at once. It bounds every recursion over a value.
inline constexpr std::size_t max_depth = 1000;

/// `non_finite` is a bare word for NaN or infinity, which only `Dialect::non_finite` admits.
enum class Kind : std::uint8_t { null, boolean, number, non_finite, string, array, object };

enum class Dialect : std::uint8_t { strict, non_finite };

class Document;

/// A value in a Document. Valid until that is moved, destroyed or parses again.
class Value {
 public:
  /// Goes over an array's elements or an object's members as written, duplicate keys included.
  class Iterator {
   public:
    Iterator(const Document* document, std::uint32_t index) : document_(document), index_(index) {}
    Value operator*() const { return {document_, index_}; }
    Iterator& operator++();
    bool operator==(const Iterator&) const = default;

   private:
    const Document* document_;
    std::uint32_t index_;
  };

  Value(const Document* document, std::uint32_t index) : document_(document), index_(index) {}

  Kind kind() const;
  bool is_container() const { return kind() == Kind::array || kind() == Kind::object; }

  /// The value as JSON. Numbers are as written; strings are quoted, in the spelling of `escape`.
  std::string_view text() const;
  /// A member's key in the spelling of `escape`, without quotes. Empty for any other value.
  std::string_view escaped_key() const;
  /// A member's key, and a string's content. A lone surrogate is encoded like any code point.
  Bytes key() const;
  Bytes string() const;

  Iterator begin() const { return {document_, index_ + 1}; }
  Iterator end() const;

  /// Of duplicate keys it follows the last. Throws an Error if `pointer` is no JSON Pointer.
  std::optional<Value> find(std::string_view pointer) const;

  /// For two values of one document: whether this one starts first.
  bool precedes(Value other) const { return index_ < other.index_; }

 private:
  const Document* document_;
  std::uint32_t index_;
};

/// A parsed JSON text that loses nothing a vote could turn on: numbers keep all their digits,
/// duplicate keys stay, and bytes in a string that are not UTF-8 pass through as they are.
///
/// It owns a copy of the text and keeps its buffers, so one that is used again seldom allocates.
class Document {
 public:
  struct Problem {
    std::size_t offset = 0;
    std::string_view cause;  ///< A literal, such as "expected a value".
  };

  /// False if `text` is not one JSON value within `max_depth`; `problem` then says why.
  [[nodiscard]] bool parse(std::string_view text, Dialect dialect = Dialect::strict);

  /// Reads any number of values in a row, as in a trace, and gives the part of `text` that each is.
  /// White space must follow a number or a bare word. Nothing if `text` holds anything else.
  std::optional<std::vector<std::string_view>> split(std::string_view text, Dialect dialect);

  /// Only after `parse` has succeeded.
  Value root() const { return {this, 0}; }
  const Problem& problem() const { return problem_; }
  /// After `parse` has failed: whether only `max_depth` stopped it.
  bool too_deep() const { return problem_.cause == too_deep_cause; }

 private:
  friend class Value;
  class Parser;

  static constexpr std::string_view too_deep_cause = "nested too deeply";

  struct Span {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  /// Nodes lie in the order of the text, so a node's descendants follow it, up to `end`.
  struct Node {
    Span text;
    Span key;
    std::uint32_t end = 0;
    Kind kind = Kind::null;
  };

  std::string_view view(Span span) const { return {text_.data() + span.start, span.size}; }

  std::string text_;
  std::vector<Node> nodes_;
  Problem problem_;
};

/// The value without white space, with its members in their order and its numbers as written.
std::string write(Value value);

inline Kind Value::kind() const {
  return document_->nodes_[index_].kind;
}

inline std::string_view Value::text() const {
  return document_->view(document_->nodes_[index_].text);
}

inline std::string_view Value::escaped_key() const {
  return document_->view(document_->nodes_[index_].key);
}

inline Value::Iterator Value::end() const {
  return {document_, document_->nodes_[index_].end};
}

inline Value::Iterator& Value::Iterator::operator++() {
  *this = Value(document_, index_).end();
  return *this;
}

}  // namespace outvote::json
