#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/json/document.h"
#include "core/model/answer.h"
#include "core/model/marked_value.h"
#include "core/model/regex.h"
#include "voting/compare/json_paths.h"
#include "voting/policy.h"

namespace outvote {

/// Applies a policy's replacements. Immutable, so threads may share it.
class Rewriter {
 public:
  /// Throws an Error for a bad pattern or path.
  explicit Rewriter(const std::vector<Replacement>& replacements);

  bool empty() const { return rules_.empty(); }
  void rewrite_text(Bytes& text) const;
  /// With each string and key rewritten by itself. What is not JSON stays as it is.
  Bytes rewrite_json(BytesView text) const;

 private:
  struct Rule {
    Regex pattern;
    Replacement replacement;
    json::PathRules reach;

    void apply_to(Bytes& text) const;
  };
  class JsonPass;

  std::vector<Rule> rules_;
};

/// Scratch space that has served more than this is freed, so that one huge answer does not cost
/// every thread its memory for the rest of the run.
inline constexpr std::size_t most_scratch_bytes = std::size_t{256} << 10;

/// All that counts of an answer. Two answers that are not partial are the same exactly if their
/// forms are equal.
struct Form {
  /// It keeps apart equal texts that mean different things, such as JSON and what is not.
  /// JSON that nests past our limit is `too_deep`, and has no text.
  /// A `stream` is several JSON values in a row, and its text is an array of them.
  enum class Kind : std::uint8_t { bytes, text, json, stream, error, too_deep };

  Kind kind = Kind::bytes;
  Bytes text;                      ///< For an error, its class.
  Bytes http_status;               ///< Empty unless it is compared.
  std::vector<std::string> omits;  ///< The paths at which it abstains.
  bool any_order = false;          ///< It was made for a vote in which the order is free.

  bool has_fields() const { return kind == Kind::json || kind == Kind::stream; }
  bool operator==(const Form&) const = default;
};

/// Maps answers to their forms under one policy. Immutable, so threads may share it.
class Normaliser {
 public:
  /// Throws an Error for a bad path or regex.
  explicit Normaliser(const ComparePolicy& policy);

  /// Whether two answers of this status can differ at all.
  bool reads_value(Status status) const {
    if (status == Status::error) return http_status_ || error_class_ || !error_fields_.empty();
    return status == Status::ok && (http_status_ || as_ != CompareAs::status);
  }
  /// Whether two values of this status can be the same though their bytes are not.
  bool rewrites_value(Status status) const {
    return reads_value(status) &&
           (status == Status::error || http_status_ || as_ != CompareAs::bytes);
  }

  /// Whether it is marked as unordered, under a comparison that knows of order.
  bool frees_order(AnswerView answer) const {
    return (as_ == CompareAs::json || as_ == CompareAs::text) && answer.status == Status::ok &&
           MarkedValue::of(answer.value, http_status_).unordered;
  }

  /// `answer` must be `ok` or `error`. Reuses the buffer of `out`.
  void normalise(AnswerView answer, bool any_order, Form& out) const;
  Form form_of(AnswerView answer, bool any_order = false) const;

  /// Whether some of the answer cannot be compared, other than what its member always omits.
  bool is_partial(const Form& form) const;

  /// Takes out of both what either omits, if they are JSON of one kind.
  void leave_out_omitted(Form& a, Form& b) const;

  /// Whether the two are alike in all that can be compared of both.
  bool fit(const Form& a, const Form& b) const;

  /// Whether an element of a list gives no answer.
  bool abstains(json::Value element) const;

  /// The rules by which the text of `form` was written.
  const json::PathRules& paths(const Form& form) const {
    return (form.kind == Form::Kind::stream ? stream_paths_ : paths_)[form.any_order ? 1 : 0];
  }

 private:
  Bytes class_of_error(BytesView text) const;
  Bytes fields_of_error(BytesView text) const;
  void normalise_text(BytesView value, Form& out) const;
  void normalise_json(BytesView value, Form& out) const;
  /// With toml-test's tags respelt and the replacements made. The result may lie in `scratch`.
  BytesView rewritten(BytesView value, Bytes& scratch) const;

  CompareAs as_;
  bool toml_tags_;
  bool ignores_paths_;
  bool http_status_;
  std::vector<std::string> abstention_keys_;
  std::vector<std::string> error_fields_;
  std::array<json::PathRules, 2> paths_;  ///< By `Form::any_order`, as are the next.
  std::array<json::PathRules, 2> stream_paths_;
  Rewriter rewriter_;
  std::optional<Regex> error_class_;
};

}  // namespace outvote
