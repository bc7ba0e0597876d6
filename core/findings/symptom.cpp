#include "core/findings/symptom.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/model/byte_class.h"
#include "core/model/case_parts.h"
#include "core/model/crash.h"
#include "core/model/marked_value.h"
#include "core/secrets/secrets.h"

namespace outvote {
namespace {

/// Only so much of a message, or of where two values differ, is read.
constexpr std::size_t most_bytes_read = 256;
/// A longer word in a value is data, such as a hash, and no part of the format.
constexpr std::size_t longest_keyword = 12;
/// A member with fewer different messages has only general ones.
constexpr std::size_t least_kinds = 3;
/// A message that stands for more of a member's refusals tells nothing.
constexpr double most_telling_share = 0.25;
/// Whoever lacks a branch falls through to a general message, so its own words must be rarer.
constexpr double most_rare_share = 0.02;

using Words = std::vector<BytesView>;

bool is_letter(char c) {
  return is_alphanumeric(c) && class_of(c) != ByteClass::digit;
}

/// Whether a word of `message` is the input's. An excerpt may cut a word short, as `>leng` is of
/// `a>length`, and is then known by the sign beside it.
bool is_quoted(BytesView input, BytesView message, BytesView word) {
  const std::size_t at = word.data() - message.data();
  const auto has = [&](std::size_t from) {
    const BytesView both = message.substr(std::min(from, message.size()), word.size() + 1);
    return both.size() > word.size() && both.find(' ') == BytesView::npos &&
           input.find(both) != BytesView::npos;
  };
  return holds_word(input, word) || has(at - 1) || has(at);
}

/// Where a message goes on after the sign at `at`, which may open a quotation or a position.
std::size_t after_sign(BytesView text, std::size_t at) {
  const BytesView rest = text.substr(at);
  // The name after a code point, as in `U+0005 (ENQ)`, only quotes the input again.
  const bool is_name = rest[0] == '(' && text.substr(0, at).rfind("U+") + 7 == at && at >= 7;
  char closer = rest.starts_with("(at ") || is_name ? ')' : rest[0] == '[' ? ']' : '\0';
  const bool after_word = at > 0 && in_word(text[at - 1]);
  if (rest[0] == '"' || rest[0] == '`' || (rest[0] == '\'' && !after_word)) closer = rest[0];
  if (closer == '\0') return at + 1;
  // What is quoted may be the quote itself, so the end is one that a word does not go on from.
  for (std::size_t end = at + 1; end < text.size(); ++end) {
    const bool closes = text[end] == closer || (closer == '`' && text[end] == '\'');
    const char next = end + 1 < text.size() ? text[end + 1] : ' ';
    if (closes && next != closer && !in_word(next)) return end + 1;
  }
  return closer == ']' ? at + 1 : text.size();
}

bool leads_to_position(BytesView word) {
  static const Words words = {"at", "on", "line", "column", "col", "position", "pos", "offset"};
  return std::ranges::count(words, word) > 0;
}

std::string crash_reason(AnswerView answer, BytesView input) {
  std::string message = crash_message(answer);
  const std::string frame = crash_frame(answer);
  if (const std::size_t at = message.find(frame); !frame.empty() && at != std::string::npos) {
    const std::size_t path = message.find_last_of(" (", at) + 1;
    message.replace(path, at + frame.size() - path, "0");
  }
  const std::string gist = gist_of(message, input);
  return fmt::format("{}{}{}{}{}{}", gist_of(answer.value, ""),
                     answer.stage == Stage::compile ? " while compiling" : "",
                     gist.empty() ? "" : ": ", gist, frame.empty() ? "" : " at ", frame);
}

/// Words, tags such as `<em`, and single other bytes.
void count_tokens(BytesView text, int step, std::map<BytesView, int>& counts) {
  for (std::size_t at = 0; at < text.size();) {
    const bool is_tag = text[at] == '<' && at + 1 < text.size() && is_letter(text[at + 1]);
    const std::size_t end = std::max(at + 1, word_end(text, at + (is_tag ? 1 : 0)));
    // An end tag says no more than its start.
    if (at < 2 || text.substr(at - 2, 2) != "</") counts[text.substr(at, end - at)] += step;
    at = end;
  }
}

/// Whether the input has the word, perhaps with signs in it, as `a\t` has `at`.
bool is_from(BytesView input, BytesView word) {
  if (input.find(word) != BytesView::npos) return true;
  Bytes letters(input);
  std::erase_if(letters, std::not_fn(in_word));
  return letters.find(word) != Bytes::npos;
}

/// A word of the format stands for itself. Data is known only by its kind, in brackets.
std::string kind_of_token(BytesView token, BytesView input) {
  if (class_of(token[0]) == ByteClass::digit) return "(number)";
  if (class_of(token[0]) == ByteClass::punctuation && token.size() == 1)
    return {'(', token[0], ')'};
  if (token[0] == ' ' || token[0] == '\t' || token[0] == '\n') return "(blank)";
  const auto is_plain = [](char c) { return class_of(c) <= ByteClass::lower; };
  const bool is_keyword = token.size() <= longest_keyword &&
                          (token[0] == '<' || is_letter(token[0])) &&
                          std::ranges::all_of(token.substr(1), is_plain);
  return is_keyword && !is_from(input, token) ? Bytes(token) : "(text)";
}

/// The two without the words that both start and end with.
std::pair<BytesView, BytesView> differing_middles(BytesView a, BytesView b) {
  auto start = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (start > 0 && (in_word(a[start - 1]) || a[start - 1] == '<' || a[start - 1] == '/'))
    --start;
  a.remove_prefix(start);
  b.remove_prefix(start);
  return {a.substr(0, most_bytes_read), b.substr(0, most_bytes_read)};
}

std::string value_reason(const Judge& judge, BytesView input, AnswerView own, AnswerView other) {
  std::vector<std::string> fields = fields_between(judge, input, other, own);
  std::erase_if(fields, [&](const std::string& name) {
    return input.find(name) == BytesView::npos ? is_from(input, name) : holds_word(input, name);
  });
  if (!fields.empty()) return fmt::format("/{}", fmt::join(fields, " /"));
  Bytes expected;
  Bytes actual;
  for (const Difference& difference : judge.differences(other, own)) {
    const bool whole = difference.kind == Difference::Kind::byte;
    expected.append(whole ? MarkedValue::of(other.value).body : difference.expected.value_or("")) +=
        '\n';
    actual.append(whole ? MarkedValue::of(own.value).body : difference.actual.value_or("")) += '\n';
  }
  expected = hide_secrets(expected, input);
  actual = hide_secrets(actual, input);
  const auto [has, lacks] = differing_middles(actual, expected);
  std::map<BytesView, int> counts;
  count_tokens(has, 1, counts);
  count_tokens(lacks, -1, counts);
  std::set<std::string> keywords;
  std::set<std::string> data;
  for (const auto& [token, count] : counts) {
    if (count == 0) continue;
    const std::string kind = kind_of_token(token, input);
    (kind[0] == '(' ? data : keywords).insert((count > 0 ? "+" : "-") + kind);
  }
  // If a whole stretch of data is lost, its kinds depend on the case and not on the fault. They
  // would make thousands of symptoms of one bug.
  if (data.size() > 2) {
    std::set<std::string> sides;
    for (const std::string& term : data) sides.insert(term.substr(0, 1) + "(pieces)");
    data = std::move(sides);
  }
  return fmt::format("{}", fmt::join(keywords.empty() ? data : keywords, " "));
}

/// The terms of a reason for values that start with one of `signs`, and are no kinds of data.
std::set<BytesView> terms_of(BytesView reason, BytesView signs) {
  std::set<BytesView> terms;
  for (const BytesView term : pieces_of(reason, ' ')) {
    if (signs.find(term[0]) != BytesView::npos && term[1] != '(') terms.insert(term);
  }
  return terms;
}

}  // namespace

std::string gist_of(BytesView message, BytesView input) {
  // A traceback ends with its message. Any other goes on to show the input, or further errors.
  const Bytes whole = hide_secrets(
      message.starts_with("Traceback") ? crash_message({Status::crash, "", message}) : message,
      input);
  BytesView text =
      BytesView(whole).substr(std::min(whole.find_first_not_of(" \r\n"), whole.size()));
  text = text.substr(0, text.find('\n'));
  // The parts of a case may be written with escapes.
  Bytes parts;
  for (const CasePart& part : split_parts(input).value_or(CaseParts())) parts += part.text + '\n';
  if (!parts.empty()) input = parts;
  Words words;
  bool is_counted = false;
  // A quotation counts as one byte, or a long input would cut off the words after it.
  for (std::size_t at = 0, read = 0; at < text.size() && read < most_bytes_read;) {
    const BytesView word = text.substr(at, word_end(text, at) - at);
    read += std::max<std::size_t>(1, word.size());
    at = word.empty() ? after_sign(text, at) : at + word.size();
    if (word.empty()) continue;
    if (!std::ranges::all_of(word, [](char c) { return is_letter(c) || c == '_'; })) {
      while (!words.empty() && leads_to_position(words.back())) words.pop_back();
    } else if (word.size() > 1 && word.size() < most_bytes_read && !is_quoted(input, text, word)) {
      // "takes 1 argument" and "takes 2 arguments" are one message.
      words.push_back(word.substr(0, word.size() - (is_counted && word.ends_with('s') ? 1 : 0)));
    }
    is_counted = class_of(word[0]) == ByteClass::digit && text.substr(at).starts_with(' ');
  }
  return fmt::format("{}", fmt::join(words, " "));
}

Symptom symptom_of(const Judge& judge, BytesView input, std::span<const AnswerView> answers,
                   Pair pair) {
  const AnswerView own = answers[pair.member];
  const AnswerView other = answers[pair.witness];
  Symptom symptom{pair.member, false, own.status, other.status, pair.member};
  if (is_about_values(symptom)) {
    symptom.reason = value_reason(judge, input, own, other);
    return symptom;
  }
  if (own.status == Status::ok || (failed(other.status) && !failed(own.status))) {
    symptom.speaker = pair.witness;
  }
  const AnswerView said = answers[symptom.speaker];
  if (said.status == Status::error) symptom.reason = gist_of(said.value, input);
  if (said.status == Status::crash) symptom.reason = crash_reason(said, input);
  return symptom;
}

Symptom symptom_of(const Judge& judge, const Example& example, Pair pair) {
  return symptom_of(judge, example.subject.input, views_of(example.answers), pair);
}

bool is_elsewhere(const Symptom& first, const Symptom& later) {
  // To lose some of the input is one thing, and to answer with words of one's own another.
  const auto only_loses = [](const Symptom& one) {
    return one.reason.starts_with("-(") && one.reason.find('+') == std::string::npos;
  };
  const auto invents = [](const Symptom& one) {
    return std::ranges::any_of(terms_of(one.reason, "+"),
                               [](BytesView term) { return term[1] != '<'; });
  };
  if ((only_loses(first) && invents(later)) || (invents(first) && only_loses(later))) return true;
  const auto marks = [](const Symptom& symptom) {
    std::set<BytesView> found = terms_of(symptom.reason, "/");
    for (const BytesView term : terms_of(symptom.reason, "+-")) {
      if (term[1] == '<') found.insert(term.substr(1));
    }
    return found;
  };
  const std::set<BytesView> before = marks(first);
  const std::set<BytesView> after = marks(later);
  return !before.empty() && !after.empty() &&
         std::ranges::find_first_of(before, after) == before.end();
}

bool persists(const Symptom& first, const Symptom& later, bool tokens_vary) {
  // A crash is the same crash whatever the others make of the input.
  if (first.own != later.own || (first.other != later.other && !failed(first.own))) return false;
  if (!is_about_values(first)) return first.reason == later.reason;
  if (const auto fields = terms_of(first.reason, "/"); !fields.empty()) {
    const auto left = terms_of(later.reason, "/");
    return !left.empty() && std::ranges::includes(fields, left);
  }
  if (is_elsewhere(first, later)) return false;
  if (tokens_vary) return true;
  const std::set<BytesView> before = terms_of(first.reason, "+-");
  const std::set<BytesView> after = terms_of(later.reason, "+-");
  if (std::ranges::find_first_of(before, after) != before.end()) return true;
  // An encoder's output is all words of its own, and other ones for each input.
  const auto sides = [](const Symptom& one) {
    return std::pair(terms_of(one.reason, "+").empty(), terms_of(one.reason, "-").empty());
  };
  return sides(first) == sides(later);
}

bool gains_a_side(const Symptom& first, const Symptom& later) {
  const auto gains = [&](BytesView side) {
    return terms_of(first.reason, side).empty() && !terms_of(later.reason, side).empty();
  };
  return is_about_values(first) && is_about_values(later) && (gains("+") || gains("-"));
}

bool has_same_words(const Symptom& first, const Symptom& later) {
  return is_about_values(first) && is_about_values(later)
             ? terms_of(first.reason, "+-/") == terms_of(later.reason, "+-/")
             : first == later;
}

bool is_about_values(const Symptom& symptom) {
  return symptom.own == Status::ok && symptom.other == Status::ok;
}

std::string lasting_reason(const Symptom& symptom) {
  return !is_about_values(symptom) || symptom.reason.starts_with('/') ? symptom.reason : "";
}

std::string reason_text(const Symptom& symptom) {
  if (!is_about_values(symptom) || symptom.reason.empty()) return symptom.reason;
  if (symptom.reason.starts_with('/')) return "differs at " + symptom.reason;
  std::map<char, std::string> sides;
  for (const BytesView term : pieces_of(symptom.reason, ' ')) {
    const BytesView kind = term[1] == '(' ? term.substr(2, term.size() - 3) : term.substr(1);
    std::string& side = sides[term[0]];
    side += side.empty() ? (term[0] == '+' ? "has " : "lacks ") : " ";
    side.append(kind).append(term[1] == '<' ? ">" : "");
  }
  const std::string_view joint = sides.size() > 1 ? ", " : "";
  return sides['+'].append(joint).append(sides['-']);
}

MemberList leading_camp(const Verdict& verdict, std::span<const Member> members) {
  if (verdict.camps.empty()) return {};
  if (verdict.winner) return verdict.camps[*verdict.winner].members;
  const auto name = [&](std::size_t member) { return std::string_view(members[member].name); };
  const auto rank = [&](const Camp& camp) {
    return std::pair(-camp.votes, name(std::ranges::min(camp.members, {}, name)));
  };
  return std::ranges::min_element(verdict.camps, {}, rank)->members;
}

Reasons::Reasons(std::vector<Member> members, const Refusals& refusals)
    : members_(std::move(members)), kinds_(members_.size()), totals_(members_.size()) {
  add(refusals);
}

void Reasons::add(const Refusals& more) {
  for (const auto& [key, count] : more) {
    const auto [known, added] = refusals_.try_emplace(key);
    known->second += count;
    kinds_[key.first] += added ? 1 : 0;
    totals_[key.first] += count;
  }
}

std::size_t Reasons::clearest(const MemberList& refusers) const {
  return std::ranges::min(refusers, {}, [&](std::size_t member) {
    return std::pair(~kinds_[member], std::string_view(members_[member].name));
  });
}

std::vector<Symptom> Reasons::symptoms_in(const Judge& judge, const Example& example,
                                          const Verdict& verdict) const {
  const MemberList lead = leading_camp(verdict, members_);
  std::vector<Symptom> symptoms;
  for (const std::size_t member : lead.empty() ? lead : participants(example.signature)) {
    if (contains(lead, member)) continue;
    // Those of one camp gave the same value, and comparing values is slow.
    const auto mate = std::ranges::find_if(symptoms, [&](const Symptom& other) {
      return is_about_values(other) && together(example.signature, other.member, member);
    });
    Symptom own =
        mate != symptoms.end() ? *mate : symptom_of(judge, example, {member, clearest(lead)});
    if (own.speaker == own.member) own.speaker = member;
    own.member = member;
    own.outvoted = verdict.blames(member);
    symptoms.push_back(std::move(own));
  }
  return symptoms;
}

std::optional<Symptom> Reasons::symptom_on(const Judge& judge, const Example& example,
                                           const Verdict& verdict,
                                           std::optional<std::size_t> member) const {
  const MemberList lead = leading_camp(verdict, members_);
  if (lead.empty()) return std::nullopt;
  if (member && !contains(lead, *member))
    return symptom_of(judge, example, {*member, clearest(lead)});
  const auto other =
      std::ranges::find_if(verdict.camps, [&](const Camp& camp) { return camp.members != lead; });
  if (other == verdict.camps.end()) return std::nullopt;
  return member ? symptom_of(judge, example, {*member, clearest(other->members)})
                : symptom_of(judge, example, {clearest(other->members), clearest(lead)});
}

std::vector<std::string> Reasons::telling(const Judge& judge, const Example& example,
                                          const Verdict& verdict,
                                          std::optional<std::size_t> member) const {
  std::vector<std::string> all;
  const std::optional<Symptom> first = symptom_on(judge, example, verdict, member);
  // Which of the others said it makes no difference: one may be a port of another.
  const auto add = [&](const Symptom& one) {
    if (is_telling(one, one == first))
      all.push_back(fmt::format("{} {}", to_string(one.own), one.reason));
  };
  if (first) add(*first);
  if (!first || !member || first->own != Status::ok || first->other != Status::error) return all;
  for (const std::size_t other : leading_camp(verdict, members_))
    add(symptom_of(judge, example, {*member, other}));
  return all;
}

bool Reasons::is_telling(const Symptom& symptom, bool is_clearest) const {
  if (symptom.own == Status::crash) return frame_in(symptom.reason).has_value();
  if (is_about_values(symptom) || symptom.reason.empty()) return false;
  const auto known = refusals_.find({symptom.speaker, symptom.reason});
  const auto count = static_cast<double>(known == refusals_.end() ? 0 : known->second);
  const double share =
      is_clearest && symptom.speaker != symptom.member ? most_telling_share : most_rare_share;
  return kinds_[symptom.speaker] >= least_kinds &&
         count <= share * static_cast<double>(totals_[symptom.speaker]);
}

bool Reasons::names_the_fault(const Symptom& symptom) const {
  return symptom.own != Status::error && is_telling(symptom);
}

}  // namespace outvote
