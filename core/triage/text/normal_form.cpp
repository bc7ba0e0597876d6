#include "core/triage/text/normal_form.h"

#include <set>

#include "core/findings/text_pattern.h"
#include "core/reduce/tokens.h"
#include "core/triage/text/repair.h"
#include "core/triage/text/text_structure.h"

namespace outvote {
namespace {

/// The reducer lowers shorter numbers digit by digit.
constexpr std::size_t long_number = 40;

/// Nothing if no edit makes both accept it.
std::optional<Repairs> true_repairs(Probe& probe, const Case& text) {
  if (text.input.size() > longest_repaired || text.is_sequence()) return std::nullopt;
  Repairs repairs = find_repairs(probe, text);
  if (repairs.by_refusal || repairs.edits.empty()) return std::nullopt;
  return repairs;
}

/// What each edit takes out and puts in. One digit or letter counts as any other.
std::set<std::pair<Bytes, Bytes>> kinds_of(const Repairs& repairs, BytesView text) {
  std::set<std::pair<Bytes, Bytes>> kinds;
  for (const ByteEdit& edit : repairs.edits) {
    Bytes out(text.substr(edit.at, edit.count));
    if (!out.empty() && class_of(out[0]) != ByteClass::punctuation) {
      out[0] = static_cast<char>(class_of(out[0]));
    }
    kinds.emplace(std::move(out), edit.with);
  }
  return kinds;
}

std::vector<Bytes> with_plain_numbers(const Bytes& text) {
  std::vector<Bytes> forms;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (class_of(text[at]) != ByteClass::digit) continue;
    const std::size_t size = word_around(text, at).second - at;
    if (size > 3) forms.push_back(Bytes(text).replace(at, size, size - 1, '9'));
    if (size > long_number) forms.push_back(Bytes(text).replace(at, size, size, '9'));
    at += size - 1;
  }
  return forms;
}

}  // namespace

Case in_plain_context(Probe& probe, const Case& core) {
  Experiments& experiments = probe.experiments();
  Case text = *case_like(core, core.input);
  if (text.is_sequence()) return text;
  const auto admits = [&](const Case& candidate) {
    return experiments.stays_in_language(core, candidate) && experiments.valid(candidate);
  };
  for (const auto forms_of :
       {+[](const Bytes& one) { return with_repeats_cut(one); }, with_plain_numbers}) {
    std::vector<Case> forms;
    for (Bytes& form : forms_of(text.input)) forms.push_back(Case::of(std::move(form)));
    if (const auto hit = probe.first_passing(forms, admits)) text = std::move(forms[*hit]);
  }
  const std::optional<Repairs> repairs = probe.dear() ? std::nullopt : true_repairs(probe, text);
  return repairs ? Case::of(simplify_context(probe, text.input, *repairs, admits)) : text;
}

Reduction in_normal_form(Probe& probe, const Case& text) {
  if (const std::optional<Repairs> repairs = true_repairs(probe, text)) {
    probe.bars = [&probe, size = text.input.size(),
                  kinds = kinds_of(*repairs, text.input)](const Case& candidate) {
      if (candidate.input.size() == size) return false;
      const std::optional<Repairs> others = true_repairs(probe, candidate);
      return !others ||
             std::ranges::none_of(kinds_of(*others, candidate.input),
                                  [&](const auto& kind) { return kinds.contains(kind); });
    };
  }
  Reduction simplest = probe.experiments().reduce(text, probe.test(),
                                                  {.out_of_time = [&] { return probe.spent(); }});
  probe.bars = nullptr;
  return simplest;
}

}  // namespace outvote
