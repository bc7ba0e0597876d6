#include "voting/normaliser.h"

#include <utility>

#include <algorithm>

#include "voting/json/canonical.h"
#include "voting/json/toml_tags.h"

namespace outvote {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

/// Lines joined by LF, with no blanks at their ends and no empty ones at the end of the text.
void tidy_lines(BytesView text, Bytes& out) {
  out.clear();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c != '\n' && c != '\r') {
      out += c;
      continue;
    }
    if (text.substr(at, 2) == "\r\n") ++at;
    while (!out.empty() && is_blank(out.back())) out.pop_back();
    out += '\n';
  }
  while (!out.empty() && (is_blank(out.back()) || out.back() == '\n')) out.pop_back();
}

}  // namespace

Normaliser::Normaliser(const ComparePolicy& policy)
    : as_(policy.as),
      toml_tags_(policy.toml_tags),
      ignores_paths_(!policy.ignore.empty()),
      abstention_keys_(policy.abstention_keys),
      paths_(policy) {
  for (const Replacement& replacement : policy.replace) {
    rewrites_.push_back({Regex(replacement.pattern), replacement.with});
    rewrites_.back().pattern.check_rewrite(replacement.with);
  }
  if (policy.error_class) error_class_.emplace(*policy.error_class);
}

void Normaliser::normalise(AnswerView answer, Form& out) const {
  if (answer.status == Status::error) {
    out.kind = Form::Kind::error;
    out.text = class_of_error(answer.value);
  } else if (as_ == CompareAs::json && toml_tags_) {
    normalise_json(json::respell_toml_tags(answer.value), out);
  } else if (as_ == CompareAs::json) {
    normalise_json(answer.value, out);
  } else if (as_ == CompareAs::text) {
    normalise_text(answer.value, out);
  } else {
    out.kind = Form::Kind::bytes;
    out.text = as_ == CompareAs::bytes ? answer.value : "";
  }
}

Form Normaliser::form_of(AnswerView answer) const {
  Form form;
  normalise(answer, form);
  return form;
}

bool Normaliser::abstains(json::Value element) const {
  for (const json::Value member : element) {
    const bool is_set = member.text() != "null" && member.text() != "false";
    if (is_set && std::ranges::count(abstention_keys_, member.escaped_key()) > 0) return true;
  }
  return false;
}

bool Normaliser::is_partial(const Form& form) const {
  if (form.kind == Form::Kind::too_deep) return true;
  json::Document document;
  if (form.kind != Form::Kind::json || abstention_keys_.empty() || !document.parse(form.text)) {
    return false;
  }
  for (const json::Value element : document.root()) {
    if (abstains(element)) return true;
  }
  return false;
}

bool Normaliser::fit(const Form& a, const Form& b) const {
  if (a == b) return true;
  // What nests too deeply in one value may be ignored, and then the other may be its equal.
  const auto is_json = [](const Form& form) {
    return form.kind == Form::Kind::json || form.kind == Form::Kind::too_deep;
  };
  if (!is_json(a) || !is_json(b)) return false;
  if (a.kind != b.kind) return ignores_paths_;

  json::Document first;
  json::Document second;
  if (abstention_keys_.empty() || !a.text.starts_with('[') || !b.text.starts_with('[') ||
      !first.parse(a.text) || !second.parse(b.text)) {
    return false;
  }
  auto other = second.root().begin();
  for (const json::Value element : first.root()) {
    if (other == second.root().end()) return false;
    if (element.text() != (*other).text() && !abstains(element) && !abstains(*other)) return false;
    ++other;
  }
  return other == second.root().end();
}

/// An error that is JSON is searched in its canonical form, so that the order of its keys does not
/// decide which of two matches comes first. A pattern that counts on its spacing still finds it.
Bytes Normaliser::class_of_error(BytesView text) const {
  if (!error_class_) return {};
  static const json::PathRules no_rules{ComparePolicy{}};
  if (Bytes canonical;
      text.find('{') != BytesView::npos && json::Canonicaliser().write(text, no_rules, canonical)) {
    if (const std::optional<BytesView> found = error_class_->extract(canonical))
      return Bytes(*found);
  }
  return Bytes(error_class_->extract(text).value_or(""));
}

void Normaliser::normalise_text(BytesView value, Form& out) const {
  out.kind = Form::Kind::text;
  // Before the replacements, so that patterns need not know of CR; and after, since they may
  // leave blanks at the end of a line.
  tidy_lines(value, out.text);
  if (rewrites_.empty()) return;
  Bytes rewritten = out.text;
  for (const Rewrite& rewrite : rewrites_) rewrite.pattern.replace_all(rewritten, rewrite.with);
  tidy_lines(rewritten, out.text);
}

void Normaliser::normalise_json(BytesView value, Form& out) const {
  thread_local json::Canonicaliser kept;
  json::Canonicaliser own;
  json::Canonicaliser& canonicaliser = value.size() <= most_scratch_bytes ? kept : own;
  if (canonicaliser.write(value, paths_, out.text)) {
    out.kind = Form::Kind::json;
  } else {
    out.kind = canonicaliser.too_deep() ? Form::Kind::too_deep : Form::Kind::bytes;
    out.text = canonicaliser.too_deep() ? "" : value;
  }
}

}  // namespace outvote
