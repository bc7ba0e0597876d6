#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "core/model/crash.h"
#include "core/model/member.h"
#include "voting/compare/compare.h"
#include "voting/compare/json_fields.h"

namespace outvote {
namespace {

/// Members sorted into groups, which are numbered in the order of their first members.
struct Partition {
  std::size_t count = 0;
  std::array<std::uint8_t, max_members> group_of;  ///< By member; `no_camp` if it did not answer.
  std::array<std::uint8_t, max_members> first_of;  ///< By group.
};

void group_by_bytes(const Normaliser& normaliser, std::span<const AnswerView> answers,
                    Partition& out) {
  for (std::size_t member = 0; member < answers.size(); ++member) {
    const AnswerView& answer = answers[member];
    if (!answered(answer.status)) {
      out.group_of[member] = Signature::no_camp;
      continue;
    }
    const bool reads_value = normaliser.reads_value(answer.status);
    std::size_t group = 0;
    for (; group < out.count; ++group) {
      const AnswerView& other = answers[out.first_of[group]];
      if (other.status == answer.status && (!reads_value || other.value == answer.value)) break;
    }
    if (group == out.count) out.first_of[out.count++] = static_cast<std::uint8_t>(member);
    out.group_of[member] = static_cast<std::uint8_t>(group);
  }
}

/// Whether two groups have one status, and so may turn out to be one camp.
bool may_merge(const Normaliser& normaliser, std::span<const AnswerView> answers,
               const Partition& groups) {
  std::size_t values = 0;
  for (std::size_t group = 0; group < groups.count; ++group) {
    if (answers[groups.first_of[group]].status == Status::ok) ++values;
  }
  return (values > 1 && normaliser.rewrites_value(Status::ok)) || groups.count - values > 1;
}

/// Joins the groups whose forms are equal, and leaves each camp's form at its index in `forms`.
void merge_by_form(const Normaliser& normaliser, std::span<const AnswerView> answers,
                   bool any_order, Partition& groups, std::vector<Form>& forms) {
  if (forms.size() < groups.count) forms.resize(groups.count);
  std::array<std::uint8_t, max_members> camp_of_group;
  std::size_t camps = 0;
  for (std::size_t group = 0; group < groups.count; ++group) {
    normaliser.normalise(answers[groups.first_of[group]], any_order, forms[camps]);
    std::size_t camp = 0;
    while (camp < camps && forms[camp] != forms[camps]) ++camp;
    if (camp == camps) groups.first_of[camps++] = groups.first_of[group];
    camp_of_group[group] = static_cast<std::uint8_t>(camp);
  }
  groups.count = camps;
  for (std::size_t member = 0; member < answers.size(); ++member) {
    std::uint8_t& group = groups.group_of[member];
    if (group != Signature::no_camp) group = camp_of_group[group];
  }
}

bool abstains_in_part(const Normaliser& normaliser, const Form& form) {
  return !form.omits.empty() || normaliser.is_partial(form);
}

/// By camp, the camp that it joins, or `no_camp` if it abstains. A partial answer joins the one
/// camp that it fits, and abstains if it fits several, since it cannot tell between them. Answers
/// that nest too deeply are one camp against those that surely differ, and otherwise abstain.
std::vector<std::uint8_t> homes_of(const Normaliser& normaliser, std::span<const Form> forms) {
  std::vector<std::uint8_t> homes(forms.size());
  std::vector<std::uint8_t> whole;
  std::vector<std::uint8_t> partial;
  for (std::size_t camp = 0; camp < forms.size(); ++camp) {
    homes[camp] = static_cast<std::uint8_t>(camp);
    (abstains_in_part(normaliser, forms[camp]) ? partial : whole).push_back(homes[camp]);
  }
  for (const std::uint8_t camp : partial) {
    std::vector<std::uint8_t> fitting = whole;
    std::erase_if(fitting, [&](auto other) { return !normaliser.fit(forms[camp], forms[other]); });
    const bool too_deep = forms[camp].kind == Form::Kind::too_deep;
    if (fitting.size() > 1 || (too_deep && (!fitting.empty() || forms.size() == 1))) {
      homes[camp] = Signature::no_camp;
    } else if (fitting.size() == 1) {
      homes[camp] = fitting[0];
    } else {
      whole.push_back(camp);
    }
  }
  return homes;
}

/// Moves the members to their `homes`, and numbers the camps that are left anew, with their forms.
void regroup(std::span<const std::uint8_t> homes, std::size_t members, Partition& camps,
             std::vector<Form>& forms) {
  std::vector<std::uint8_t> order;
  for (std::uint8_t& group : std::span(camps.group_of).first(members)) {
    if (group != Signature::no_camp) group = homes[group];
    if (group == Signature::no_camp) continue;
    if (std::ranges::count(order, group) == 0) order.push_back(group);
    group = static_cast<std::uint8_t>(std::ranges::find(order, group) - order.begin());
  }
  std::vector<Form> kept;
  kept.reserve(order.size());
  for (const std::uint8_t camp : order) kept.push_back(std::move(forms[camp]));
  forms = std::move(kept);
  camps.count = order.size();
}

/// Per camp, the first camp that it agrees with in one field.
using CampSplit = std::vector<std::uint8_t>;

/// Empty if one field tells all camps apart. An error, and a value that is not JSON, has no fields:
/// it stands alone in every split, so it counts against every field's majority. So does a single
/// value among streams.
std::set<CampSplit> split_camps(std::span<const Form> forms, const Normaliser& normaliser) {
  const bool any_stream = std::ranges::count(forms, Form::Kind::stream, &Form::kind) > 0;
  const Form::Kind kind = any_stream ? Form::Kind::stream : Form::Kind::json;
  CampSplit whole(forms.size());
  std::vector<std::uint8_t> json_camps;
  for (std::size_t camp = 0; camp < forms.size(); ++camp) {
    whole[camp] = static_cast<std::uint8_t>(camp);
    if (forms[camp].kind == kind) json_camps.push_back(whole[camp]);
  }
  if (json_camps.size() < 3) return {};

  std::vector<json::Document> documents(json_camps.size());
  std::vector<json::Value> roots;
  for (std::size_t at = 0; at < json_camps.size(); ++at) {
    if (!documents[at].parse(forms[json_camps[at]].text, json::Dialect::non_finite)) return {};
    roots.push_back(documents[at].root());
  }

  CampSplit split = whole;
  std::set<CampSplit> splits;
  if (json_camps.size() < forms.size()) {
    for (const std::uint8_t camp : json_camps) split[camp] = json_camps.front();
    splits.insert(split);
  }
  for (std::size_t at = 0; at < json_camps.size(); ++at) {
    const auto status = [&](std::uint8_t camp) { return forms[camp].http_status; };
    split[json_camps[at]] = *std::ranges::find(json_camps, status(json_camps[at]), status);
  }
  // An HTTP status is one more field.
  if (std::ranges::count(split, json_camps.front()) != std::ssize(json_camps)) splits.insert(split);
  const json::PathRules& paths = normaliser.paths(forms[json_camps.front()]);
  json::visit_differing_fields(roots, paths, [&](const json::Field& field) {
    for (std::size_t at = 0; at < json_camps.size(); ++at) {
      split[json_camps[at]] = json_camps[field.groups[at]];
    }
    splits.insert(split);
    return split != whole;
  });
  if (splits.contains(whole)) splits.clear();
  return splits;
}

void add_splits(const std::set<CampSplit>& splits, Signature& out) {
  // Renumbering keeps the order of the splits, which the set has sorted.
  for (const CampSplit& split : splits) {
    CampSplit number_of(split.size());
    std::uint8_t next = 0;
    for (std::size_t camp = 0; camp < split.size(); ++camp) {
      number_of[camp] = split[camp] == camp ? next++ : number_of[split[camp]];
    }
    std::vector<std::uint8_t> by_member(out.size(), Signature::no_camp);
    for (std::size_t member = 0; member < out.size(); ++member) {
      if (out.camp(member) != Signature::no_camp) by_member[member] = number_of[out.camp(member)];
    }
    out.add_split(by_member);
  }
}

void set_members(std::span<const AnswerView> answers, const Partition& camps, Signature& out) {
  out.reset(answers.size());
  for (std::size_t member = 0; member < answers.size(); ++member) {
    const AnswerView& answer = answers[member];
    const std::uint8_t camp = camps.group_of[member];
    const bool abstains = answered(answer.status) && camp == Signature::no_camp;
    out.set(member, abstains ? Status::skip : answer.status, answer.stage, camp);
    if (answer.status == Status::crash && killed_from_outside(answer)) out.mark_killed(member);
  }
}

}  // namespace

void sign_answers(const Normaliser& normaliser, std::span<const AnswerView> answers, bool any_order,
                  Signature& out) {
  Partition camps;
  group_by_bytes(normaliser, answers, camps);
  if (!may_merge(normaliser, answers, camps)) {
    set_members(answers, camps, out);
    return;
  }
  thread_local std::vector<Form> forms;
  merge_by_form(normaliser, answers, any_order, camps, forms);
  const auto is_partial = [&](const Form& form) { return abstains_in_part(normaliser, form); };
  const bool any_partial = std::any_of(forms.data(), forms.data() + camps.count, is_partial);
  if (any_partial) {
    regroup(homes_of(normaliser, {forms.data(), camps.count}), answers.size(), camps, forms);
  }
  set_members(answers, camps, out);
  // In a vote by fields, an abstention would count as an answer.
  if (camps.count > 2 && !any_partial) {
    add_splits(split_camps({forms.data(), camps.count}, normaliser), out);
  }
  const auto is_huge = [](const Form& form) { return form.text.capacity() > most_scratch_bytes; };
  if (std::any_of(forms.begin(), forms.end(), is_huge)) forms.clear();
}

}  // namespace outvote
