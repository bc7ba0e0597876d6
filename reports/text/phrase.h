#pragma once

#include <string>
#include <vector>

#include "reports/text/text.h"

namespace outvote {

/// One line of prose with literals in it, in no format yet. Its text is always printable, and
/// each format escapes all of it, so wording is written once and never holds markup.
class Phrase {
 public:
  struct Part {
    std::string text;
    bool literal;  ///< A name or a value, which a format sets off as code.
  };

  Phrase() = default;
  explicit Phrase(BytesView prose) { say(prose); }

  Phrase& say(BytesView prose) { return add(printable(prose), false); }
  Phrase& quote(BytesView literal) { return add(printable(literal), true); }
  Phrase& append(const Phrase& other) {
    for (const Part& part : other.parts_) add(part.text, part.literal);
    return *this;
  }

  /// None is empty, and prose and literals take turns.
  const std::vector<Part>& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }

  std::string plain() const {
    std::string text;
    for (const Part& part : parts_) text += part.text;
    return text;
  }

 private:
  Phrase& add(const std::string& text, bool literal) {
    if (text.empty()) return *this;
    if (parts_.empty() || parts_.back().literal != literal) parts_.push_back({"", literal});
    parts_.back().text += text;
    return *this;
  }

  std::vector<Part> parts_;
};

}  // namespace outvote
