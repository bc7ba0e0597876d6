#pragma once

#include "core/inputs/shapes/grammar.h"
#include "core/inputs/shapes/words.h"
#include "core/model/bytes.h"

namespace outvote::shapes {

/// What every name of a kind starts with, such as `num_`.
inline std::string name_prefix(const Grammar& grammar, std::size_t kind) {
  std::string prefix;
  for (const char c : grammar.conditions[kind]) {
    prefix += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return prefix + '_';
}

/// The text of a case as it is written: its lines, their indentation, and its names.
class Layout {
 public:
  explicit Layout(const Grammar& grammar) : grammar_(grammar), text_(grammar.prologue) {}

  Bytes& text() { return text_; }

  void break_line() {
    const std::size_t end = has_empty_list_ ? text_.find_last_not_of(blanks) + 1 : 0;
    if (has_empty_list_ && (end == 0 || text_[end - 1] == '\n')) {
      text_.resize(end);
    } else {
      text_ += '\n';
    }
    text_ += indent_;
    has_empty_list_ = false;
  }

  /// Between two items.
  void separate(const List& list) {
    if (list.separator) {
      text_ += *list.separator;
    } else {
      break_line();
    }
  }

  /// The current line then goes, if it stays blank.
  void note_empty_list() { has_empty_list_ = true; }

  void indent(const Hole& hole) { indent_ += hole.indent; }
  void outdent(const Hole& hole) { indent_.resize(indent_.size() - hole.indent.size()); }

  void write_name(std::size_t kind, std::uint32_t number) {
    text_ += name_prefix(grammar_, kind);
    text_ += std::to_string(number);
  }

  /// Those that `finish` puts before the text that follows the prologue.
  std::string helpers() const {
    return grammar_.helpers_for(BytesView(text_).substr(grammar_.prologue.size()));
  }

  Bytes finish() {
    text_.insert(grammar_.prologue.size(), helpers());
    if (text_.find('\n') != Bytes::npos || !grammar_.epilogue.empty()) break_line();
    text_ += grammar_.epilogue;
    return std::move(text_);
  }

 private:
  const Grammar& grammar_;
  Bytes text_;
  std::string indent_;
  bool has_empty_list_ = false;
};

}  // namespace outvote::shapes
