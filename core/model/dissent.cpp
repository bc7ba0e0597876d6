#include "core/model/dissent.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/model/byte_class.h"
#include "core/model/marked_value.h"

namespace outvote {
namespace {

bool is_name(std::string_view word) {
  const auto is_letter = [](char c) {
    return class_of(c) == ByteClass::lower || class_of(c) == ByteClass::upper || c == '_';
  };
  return !word.empty() && is_letter(word[0]) && std::all_of(word.begin(), word.end(), [&](char c) {
    return is_letter(c) || class_of(c) == ByteClass::digit || c == '-';
  });
}

/// An escape can spell any name without showing it.
bool comes_from(BytesView input, const std::string& name) {
  return input.find('"' + name) != BytesView::npos || input.find("\\u00") != BytesView::npos;
}

bool may_have_fields(AnswerView answer) {
  const BytesView value = MarkedValue::of(answer.value).body;
  const std::size_t first = value.find_first_not_of(" \t\r\n");
  return answer.status == Status::ok && first != BytesView::npos && value[first] == '{';
}

/// The camp that `camp_of` gives each source, numbered anew in the order of the first members.
template <typename CampOf>
std::vector<std::uint8_t> camps_for(std::span<const std::optional<std::size_t>> sources,
                                    CampOf camp_of) {
  std::vector<std::uint8_t> met;
  std::vector<std::uint8_t> camps;
  for (const std::optional<std::size_t> source : sources) {
    std::uint8_t& camp = camps.emplace_back(source ? camp_of(*source) : Signature::no_camp);
    if (camp == Signature::no_camp) continue;
    if (std::ranges::count(met, camp) == 0) met.push_back(camp);
    camp = static_cast<std::uint8_t>(std::ranges::find(met, camp) - met.begin());
  }
  return camps;
}

}  // namespace

std::vector<std::string> fields_between(const Judge& judge, BytesView input, AnswerView a,
                                        AnswerView b) {
  if (!may_have_fields(a) || !may_have_fields(b)) return {};
  std::set<std::string> names;
  for (const Difference& difference : judge.differences(a, b)) {
    if (difference.kind != Difference::Kind::field || difference.where.empty()) continue;
    std::string name = difference.where.substr(1, difference.where.find('/', 1) - 1);
    if (is_name(name) && !comes_from(input, name)) names.insert(std::move(name));
  }
  return {names.begin(), names.end()};
}

std::vector<AnswerView> views_of(const std::vector<Answer>& answers) {
  std::vector<AnswerView> views;
  views.reserve(answers.size());
  for (const Answer& answer : answers) views.push_back(answer.view());
  return views;
}

bool contains(const MemberList& list, std::size_t member) {
  return std::ranges::binary_search(list, member);
}

MemberList united(const MemberList& a, const MemberList& b) {
  MemberList all;
  std::ranges::set_union(a, b, std::back_inserter(all));
  return all;
}

bool has_lead(const std::vector<MemberList>& camps) {
  return camps.size() == 1 || (camps.size() > 1 && camps[0].size() > camps[1].size());
}

bool abstains(const Signature& signature, std::size_t member) {
  return !answered(signature.status(member)) && !failed(signature.status(member));
}

MemberList participants(const Signature& signature) {
  MemberList members;
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (!abstains(signature, member)) members.push_back(member);
  }
  return members;
}

MemberList unasked_in(const Signature& signature) {
  MemberList members;
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (signature.unasked(member)) members.push_back(member);
  }
  return members;
}

std::vector<MemberList> camps_of(const Signature& signature) {
  std::vector<MemberList> camps;
  for (std::size_t member = 0; member < signature.size(); ++member) {
    const std::size_t camp = signature.camp(member);
    if (camp == Signature::no_camp) continue;
    if (camp >= camps.size()) camps.resize(camp + 1);
    camps[camp].push_back(member);
  }
  std::stable_sort(camps.begin(), camps.end(),
                   [](const MemberList& a, const MemberList& b) { return a.size() > b.size(); });
  return camps;
}

MemberList dissenters(const Signature& signature) {
  const std::vector<MemberList> camps = camps_of(signature);
  MemberList members = participants(signature);
  if (camps.empty()) return members;
  std::erase_if(members,
                [&](std::size_t member) { return together(signature, member, camps[0][0]); });
  return members;
}

MemberList suspects_in(const Signature& signature) {
  return has_lead(camps_of(signature)) ? dissenters(signature) : participants(signature);
}

MemberList cast_of(const Signature& signature) {
  const std::vector<MemberList> camps = camps_of(signature);
  if (camps.empty() || camps[0].size() <= 2) return participants(signature);
  MemberList cast = dissenters(signature);
  cast.insert(cast.end(), camps[0].begin(), camps[0].begin() + 2);
  std::sort(cast.begin(), cast.end());
  return cast;
}

bool together(const Signature& signature, std::size_t a, std::size_t b) {
  return signature.camp(a) != Signature::no_camp && signature.camp(a) == signature.camp(b);
}

bool separates(const Signature& signature, Pair pair) {
  const auto [member, witness] = pair;
  return !abstains(signature, member) && !abstains(signature, witness) &&
         (answered(signature.status(member)) || answered(signature.status(witness))) &&
         !together(signature, member, witness);
}

bool same_among(const Signature& a, const Signature& b, const MemberList& who) {
  // The camps match if each is first met at the same member in both. 0 stands for not yet met.
  std::array<std::size_t, 256> first_in_a{};
  std::array<std::size_t, 256> first_in_b{};
  for (const std::size_t member : who) {
    if (a.status(member) != b.status(member) || a.stage(member) != b.stage(member)) return false;
    std::size_t& in_a = first_in_a[a.camp(member)];
    std::size_t& in_b = first_in_b[b.camp(member)];
    if (in_a != in_b) return false;
    if (in_a == 0) in_a = in_b = member + 1;
  }
  return true;
}

bool same_signature(const Signature& a, const Signature& b) {
  MemberList who = participants(a);
  std::erase_if(who, [&](std::size_t member) { return abstains(b, member); });
  const auto answers = [&](std::size_t member) { return answered(b.status(member)); };
  const auto anchor = std::find_if(who.begin(), who.end(), answers);
  const auto agrees = [&](std::size_t member) { return together(b, member, *anchor); };
  return anchor != who.end() && !std::all_of(who.begin(), who.end(), agrees) &&
         same_among(a, b, who);
}

bool is_unanimous(const Signature& signature) {
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (signature.camp(member) != 0 && !signature.unasked(member)) return false;
  }
  return true;
}

bool has_status(const Signature& signature, Status status) {
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (signature.status(member) == status) return true;
  }
  return false;
}

void mark_fields(const Judge& judge, BytesView input, std::span<const AnswerView> answers,
                 Signature& signature) {
  if (std::none_of(answers.begin(), answers.end(), may_have_fields)) return;
  const std::vector<MemberList> camps = camps_of(signature);
  std::vector<std::uint32_t> filters(answers.size());
  bool any = false;
  for (std::size_t camp = 1; camp < camps.size(); ++camp) {
    std::uint32_t filter = 0;
    for (const std::string& name :
         fields_between(judge, input, answers[camps[0][0]], answers[camps[camp][0]])) {
      const std::uint64_t hash = hash_bytes(name);
      filter |= 1U << hash % 32 | 1U << (hash >> 32) % 32;
    }
    for (const std::size_t member : camps[camp]) filters[member] = filter;
    any |= filter != 0;
  }
  if (any) signature.add_fields(filters);
}

Signature recast(const Signature& signature, std::span<const std::optional<std::size_t>> sources,
                 Status otherwise) {
  const auto camps = camps_for(sources, [&](std::size_t from) { return signature.camp(from); });
  Signature out;
  out.reset(sources.size());
  for (std::size_t member = 0; member < sources.size(); ++member) {
    const std::optional<std::size_t> from = sources[member];
    out.set(member, from ? signature.status(*from) : otherwise,
            from ? signature.stage(*from) : Stage::run, camps[member]);
    if (from && signature.killed(*from)) out.mark_killed(member);
  }
  std::set<std::vector<std::uint8_t>> splits;
  for (std::size_t split = 0; split < signature.split_count(); ++split) {
    splits.insert(
        camps_for(sources, [&](std::size_t from) { return signature.split_camp(split, from); }));
  }
  // If one field tells all camps apart, a vote by fields ends as the plain one does.
  if (splits.contains(camps)) return out;
  for (const std::vector<std::uint8_t>& split : splits) out.add_split(split);
  return out;
}

Signature signature_without(const Example& example, const MemberList& who) {
  if (who.empty()) return example.signature;
  std::vector<std::optional<std::size_t>> sources(example.signature.size());
  for (std::size_t member = 0; member < sources.size(); ++member) {
    if (!contains(who, member)) sources[member] = member;
  }
  return recast(example.signature, sources, Status::skip);
}

void sign_anew(const Judge& judge, Example& example) {
  if (judge.overrules_marks(views_of(example.answers))) {
    for (Answer& answer : example.answers) answer.value = without_unordered_mark(answer.value);
  }
  const std::vector<AnswerView> views = views_of(example.answers);
  judge.sign(views, example.signature);
  mark_fields(judge, example.subject.input, views, example.signature);
}

}  // namespace outvote
