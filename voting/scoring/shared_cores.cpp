#include "voting/scoring/shared_cores.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/model/byte_class.h"
#include "core/model/crash.h"

// Any change to this file changes the ids of stored findings.

namespace outvote {
namespace {

/// The words of a crash's message and reason, less what is quoted or comes from the input, and less
/// the numbers that follow no colon.
std::vector<std::string> crash_words(AnswerView answer, BytesView input) {
  if (answer.status != Status::crash) return {};
  const std::string text = crash_message(answer);
  std::vector<std::string> words;
  for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
    const bool opens_quote = (text[at] == '"' || text[at] == '\'') &&
                             (at == 0 || !is_alphanumeric(text[at - 1]) || text[at - 1] == 'b');
    if (opens_quote && text.find(text[at], end) != std::string::npos) {
      end = text.find(text[at], end) + 1;
    } else if (is_alphanumeric(text[at])) {
      while (end < text.size() && is_alphanumeric(text[end])) ++end;
      const std::size_t colon = at > 0 && text[at - 1] == ':' ? 1 : 0;
      if (colon > 0 || class_of(text[at]) != ByteClass::digit) {
        words.push_back(text.substr(at - colon, end - at + colon));
      }
    }
  }
  words.emplace_back(answer.value);
  std::erase_if(words,
                [&](const std::string& word) { return input.find(word) != BytesView::npos; });
  return words;
}

/// A hash of the core's place, and of who dissents and how.
std::string shared_id(const CoreRecord& record, std::span<const Member> members,
                      const Judge& judge) {
  if (!record.trigger || !record.confirmation.inconsistent.empty()) return record.id;
  const Example& example = record.smallest;
  const BytesView input = example.subject.input;
  const Signature signature = effective_signature(record);
  const std::vector<MemberList> camps = camps_of(signature);
  const bool latent = record.trigger->place.starts_with("latent ");

  std::vector<std::string> lines;
  for (const std::size_t member : suspects_in(signature)) {
    const AnswerView answer = example.answers[member].view();
    std::vector<std::string> details =
        latent ? std::vector<std::string>() : crash_words(answer, input);
    if (answered(answer.status)) {
      details = fields_between(judge, input, example.answers[camps[0][0]].view(), answer);
    }
    lines.push_back(fmt::format("{} {} {} {}", members[member].name, to_string(answer.status),
                                to_string(signature.stage(member)), fmt::join(details, " ")));
  }
  std::ranges::sort(lines);
  if (camps.size() > 1 && has_lead(camps))
    lines.emplace_back(to_string(signature.status(camps[0][0])));

  const auto names_a_line = [&](std::size_t member) {
    return std::ranges::any_of(crash_words(example.answers[member].view(), input), [](auto& word) {
      return word.size() > 1 && word[0] == ':' && class_of(word[1]) == ByteClass::digit;
    });
  };
  const bool located = !latent && std::ranges::all_of(dissenters(signature), names_a_line);
  std::uint64_t hash = hash_bytes(located ? "" : record.trigger->place);
  hash = hash_bytes(fmt::format("{}", fmt::join(lines, "\n")), hash);
  return fmt::format("{:010x}", hash_bytes("", hash) >> 24);
}

}  // namespace

void adopt_shared_cores(RunRecord& record, const Judge& judge) {
  for (CoreRecord& core : record.cores) {
    if (!core.shared) continue;
    const std::string id = shared_id(core, record.run.members, judge);
    const bool was_filed = std::ranges::any_of(
        record.aliases, [&](const Alias& alias) { return alias.core == core.id && alias.kept; });
    record.aliases.insert({core.id, id, !was_filed});
    if (core.trigger) core.trigger->place = id;
    const MemberList& inconsistent = core.confirmation.inconsistent;
    const Verdict verdict = judge.decide(effective_signature(core));
    if (inconsistent.size() == 1) {
      core.owner = inconsistent[0];
    } else if (verdict.kind == VerdictKind::outlier && verdict.outliers.size() == 1) {
      core.owner = verdict.outliers[0];
    }
  }
}

}  // namespace outvote
