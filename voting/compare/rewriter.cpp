#include "voting/compare/rewriter.h"

#include <span>

#include "core/json/document.h"
#include "core/json/escape.h"

namespace outvote {

/// One rule, over one value.
class Rewriter::JsonPass {
 public:
  explicit JsonPass(const Rule& rule) : rule_(rule) { walk_.start(rule.reach); }

  Bytes run(json::Value root) {
    write(root);
    return std::move(out_);
  }

 private:
  void write(json::Value value) {
    if (value.kind() == json::Kind::string) return write_string(value.string());
    if (!value.is_container()) {
      out_ += value.text();
      return;
    }
    const bool is_object = value.kind() == json::Kind::object;
    out_ += is_object ? '{' : '[';
    std::size_t index = 0;
    for (const json::Value child : value) {
      if (index > 0) out_ += ',';
      if (is_object) {
        write_string(child.key());
        out_ += ':';
        walk_.enter_member(child.escaped_key());
      } else {
        walk_.enter_element(index);
      }
      write(child);
      walk_.leave();
      ++index;
    }
    out_ += is_object ? '}' : ']';
  }

  void write_string(Bytes content) {
    if (rule_.reach.empty() || walk_.here().reached) rule_.apply_to(content);
    out_.append("\"").append(json::escape(content)).append("\"");
  }

  const Rule& rule_;
  json::PathWalk walk_;
  Bytes out_;
};

Rewriter::Rewriter(const std::vector<Replacement>& replacements) {
  for (const Replacement& replacement : replacements) {
    rules_.push_back({Regex(replacement.pattern), replacement, json::PathRules(replacement.at)});
    rules_.back().pattern.check_rewrite(replacement.with);
  }
}

void Rewriter::Rule::apply_to(Bytes& text) const {
  if (!replacement.lower_case) return pattern.replace_all(text, replacement.with);
  for (const BytesView match : pattern.find_all(text)) {
    for (char& each : std::span(text).subspan(match.data() - text.data(), match.size())) {
      if (each >= 'A' && each <= 'Z') each = static_cast<char>(each - 'A' + 'a');
    }
  }
}

void Rewriter::rewrite_text(Bytes& text) const {
  for (const Rule& rule : rules_) rule.apply_to(text);
}

Bytes Rewriter::rewrite_json(BytesView text) const {
  Bytes rewritten(text);
  json::Document document;
  for (const Rule& rule : rules_) {
    if (!document.parse(rewritten, json::Dialect::non_finite)) break;
    rewritten = JsonPass(rule).run(document.root());
  }
  return rewritten;
}

}  // namespace outvote
