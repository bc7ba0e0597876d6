#include "voting/rulings/field_ruling.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/json/edit.h"
#include "core/json/pointer.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/marked_value.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

/// It points into `document`.
std::optional<json::Value> field_of(const Answer& answer, const std::string& pointer,
                                    json::Document& document) {
  const bool is_json =
      answer.status == Status::ok &&
      document.parse(MarkedValue::of(answer.value).body, json::Dialect::non_finite);
  return is_json ? document.root().find(pointer) : std::nullopt;
}

Answer with_field(Answer answer, const std::string& pointer, const Bytes& value) {
  json::Document document;
  if (const std::optional<json::Value> field = field_of(answer, pointer, document)) {
    answer.value.replace(answer.value.size() - MarkedValue::of(answer.value).body.size(),
                         Bytes::npos,
                         json::write_changed(document.root(), json::only_at(*field, value)));
  }
  return {answer.status, std::move(answer.value), "", answer.stage};
}

}  // namespace

void check_field_ruling(const Ruling& ruling) {
  json::split_pointer(ruling.inputs.field);
  const bool names_values =
      ruling.kind == Ruling::Kind::expect || ruling.kind == Ruling::Kind::allow;
  if (!ruling.only.empty() || !ruling.unordered.empty() ||
      (!names_values && ruling.kind != Ruling::Kind::known)) {
    throw Error("a ruling on a field says which values are right, or whose are, for all alike");
  }
  for (const Answer& answer : ruling.answers) {
    if (json::Document document; !field_of(answer, "", document))
      throw Error(fmt::format("the right value of {} must be JSON", ruling.inputs.field));
  }
}

bool has_field(const Example& example, const std::string& pointer) {
  json::Document document;
  return std::ranges::any_of(example.answers, [&](const Answer& answer) {
    return field_of(answer, pointer, document).has_value();
  });
}

std::vector<Answer> whole_answers(const Ruling& ruling, const MemberList& right,
                                  const Finding& core, const Judge& judge) {
  const std::string& pointer = ruling.inputs.field;
  std::vector<Answer> given = core.vote.example.answers;
  for (const std::size_t member : core.set_aside) given[member] = {Status::skip};
  std::vector<Bytes> values;
  values.reserve(ruling.answers.size() + right.size());
  for (const Answer& answer : ruling.answers) values.push_back(answer.value);
  for (const std::size_t member : right) {
    json::Document document;
    if (const auto field = field_of(given[member], pointer, document))
      values.push_back(json::write(*field));
  }
  if (values.empty()) return {};
  std::vector<Answer> mended;
  mended.reserve(given.size());
  for (const Answer& answer : given) mended.push_back(with_field(answer, pointer, values[0]));
  const auto is_alike = [&](const Answer& a, const Answer& b) {
    return judge.same(a.view(), b.view());
  };
  if (std::ranges::equal(given, mended, is_alike)) return {};

  Signature signature;
  judge.sign(views_of(mended), signature);
  const Verdict verdict = judge.decide(signature);
  std::vector<Answer> answers;
  for (std::size_t camp = 0; camp < verdict.camps.size(); ++camp) {
    // Where the vote on the rest is split, the ruling blames nobody for the rest.
    if (verdict.winner.value_or(camp) != camp) continue;
    for (const Bytes& value : values) {
      Answer answer = with_field(mended[verdict.camps[camp].members[0]], pointer, value);
      if (!meets_any(judge, answers, answer.view())) answers.push_back(std::move(answer));
    }
  }
  return answers;
}

}  // namespace outvote
