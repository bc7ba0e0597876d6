#include "voting/compare/normaliser.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/json/document.h"
#include "core/json/escape.h"
#include "core/json/pointer.h"
#include "voting/compare/json_canonical.h"
#include "voting/compare/toml_tags.h"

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

void sort_lines(Bytes& text) {
  std::vector<Bytes> lines(1);
  for (const char c : text) c == '\n' ? void(lines.emplace_back()) : lines.back().push_back(c);
  std::ranges::sort(lines);
  text = fmt::format("{}", fmt::join(lines, "\n"));
}

ComparePolicy once_marked(ComparePolicy policy) {
  std::ranges::copy(policy.unordered_if_marked, std::back_inserter(policy.unordered));
  return policy;
}

/// Nothing if `text` is not JSON.
std::optional<Bytes> canonical_form(BytesView text) {
  static const json::PathRules no_rules{ComparePolicy{}};
  Bytes form;
  return json::Canonicaliser().write(text, no_rules, form) ? std::optional(form) : std::nullopt;
}

std::vector<std::string> pointers_in(BytesView list) {
  std::vector<std::string> pointers;
  json::Document document;
  if (!document.parse(list)) return pointers;
  for (const json::Value item : document.root()) {
    if (item.text().starts_with("\"/")) pointers.push_back(item.string());
  }
  return pointers;
}

}  // namespace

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

Normaliser::Normaliser(const ComparePolicy& policy)
    : as_(policy.as),
      toml_tags_(policy.toml_tags),
      ignores_paths_(!policy.ignore.empty()),
      http_status_(policy.http_status),
      abstention_keys_(policy.abstention_keys),
      error_fields_(policy.error_fields),
      paths_{json::PathRules(policy), json::PathRules(once_marked(policy))},
      stream_paths_{paths_[0].for_each_element(), paths_[1].for_each_element()},
      rewriter_(policy.replace) {
  if (policy.error_class) error_class_.emplace(*policy.error_class);
  for (const std::string& pointer : error_fields_) json::split_pointer(pointer);
}

void Normaliser::normalise(AnswerView answer, bool any_order, Form& out) const {
  const MarkedValue value = MarkedValue::of(answer.value, http_status_);
  out.http_status = value.status;
  out.any_order = any_order;
  out.omits.clear();
  if (answer.status == Status::error) {
    out.kind = Form::Kind::error;
    out.text = class_of_error(value.body) + fields_of_error(value.body);
  } else if (as_ == CompareAs::json) {
    normalise_json(value.body, out);
    if (!value.omits.empty() && out.has_fields()) out.omits = pointers_in(value.omits);
  } else if (as_ == CompareAs::text) {
    normalise_text(value.body, out);
  } else {
    out.kind = Form::Kind::bytes;
    out.text = as_ == CompareAs::bytes ? value.body : "";
  }
}

Form Normaliser::form_of(AnswerView answer, bool any_order) const {
  Form form;
  normalise(answer, any_order, form);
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

void Normaliser::leave_out_omitted(Form& a, Form& b) const {
  std::vector<std::string> omitted = std::exchange(a.omits, {});
  std::ranges::copy(std::exchange(b.omits, {}), std::back_inserter(omitted));
  if (omitted.empty() || a.kind != b.kind) return;
  const json::PathRules rules =
      paths(a).ignoring(omitted, a.kind == Form::Kind::stream ? "/*" : "");
  json::Canonicaliser canonicaliser;
  for (Form* form : {&a, &b}) {
    if (Bytes rest; canonicaliser.write(form->text, rules, rest)) form->text = std::move(rest);
  }
}

bool Normaliser::fit(const Form& a, const Form& b) const {
  if (!a.omits.empty() || !b.omits.empty()) {
    Form first = a;
    Form second = b;
    leave_out_omitted(first, second);
    return fit(first, second);
  }
  // An answer that a vector or a ruling expects need not name a status.
  if (!a.http_status.empty() && !b.http_status.empty() && a.http_status != b.http_status)
    return false;
  if (a.kind == b.kind && a.text == b.text) return true;
  // What nests too deeply in one value may be ignored, and then the other may be its equal.
  const auto is_json = [](const Form& form) {
    return form.has_fields() || form.kind == Form::Kind::too_deep;
  };
  if (!is_json(a) || !is_json(b)) return false;
  if (a.kind != b.kind) return ignores_paths_ && !(a.has_fields() && b.has_fields());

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
  if (const auto canonical =
          text.find('{') == BytesView::npos ? std::nullopt : canonical_form(text)) {
    if (const std::optional<BytesView> found = error_class_->extract(*canonical))
      return Bytes(*found);
  }
  return Bytes(error_class_->extract(text).value_or(""));
}

/// An error that is not JSON has none of the fields.
Bytes Normaliser::fields_of_error(BytesView text) const {
  if (error_fields_.empty()) return {};
  json::Document error;
  if (!error.parse(canonical_form(rewriter_.rewrite_json(text)).value_or(""))) return {};
  Bytes fields;
  for (const std::string& pointer : error_fields_) {
    if (const std::optional<json::Value> field = error.root().find(pointer)) {
      fields += fmt::format("{}{} is {}", fields.empty() ? "" : ", ", pointer, field->text());
    }
  }
  return fields;
}

void Normaliser::normalise_text(BytesView value, Form& out) const {
  out.kind = Form::Kind::text;
  // Before the replacements, so that patterns need not know of CR; and after, since they may
  // leave blanks at the end of a line.
  tidy_lines(value, out.text);
  if (!rewriter_.empty()) {
    Bytes replaced = out.text;
    rewriter_.rewrite_text(replaced);
    tidy_lines(replaced, out.text);
  }
  if (out.any_order) sort_lines(out.text);
}

BytesView Normaliser::rewritten(BytesView value, Bytes& scratch) const {
  if (toml_tags_) value = scratch = json::respell_toml_tags(value);
  if (!rewriter_.empty()) value = scratch = rewriter_.rewrite_json(value);
  return value;
}

void Normaliser::normalise_json(BytesView value, Form& out) const {
  thread_local json::Canonicaliser kept;
  json::Canonicaliser own;
  json::Canonicaliser& canonicaliser = value.size() <= most_scratch_bytes ? kept : own;
  Bytes scratch;
  const BytesView text = rewritten(value, scratch);
  out.kind = Form::Kind::json;
  if (canonicaliser.write(text, paths(out), out.text)) return;

  json::Document document;
  if (const auto values = document.split(value, json::Dialect::non_finite);
      values && values->size() > 1) {
    Bytes list = "[";
    for (const BytesView each : *values) {
      Bytes changed;
      list.append(list.size() > 1 ? "," : "").append(rewritten(each, changed));
    }
    out.kind = Form::Kind::stream;
    if (canonicaliser.write(list + "]", paths(out), out.text)) return;
  }
  const bool too_deep = canonicaliser.too_deep() || document.too_deep();
  out.kind = too_deep ? Form::Kind::too_deep : Form::Kind::bytes;
  out.text = too_deep ? "" : text;
}

}  // namespace outvote
