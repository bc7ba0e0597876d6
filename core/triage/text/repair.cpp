#include "core/triage/text/repair.h"

#include <algorithm>
#include <set>

#include "core/reduce/tokens.h"
#include "core/triage/text/text_structure.h"

namespace outvote {
namespace {

using Result = Probe::Result;

constexpr std::string_view fillers = "0a ";
constexpr std::string_view signs = R"(;,=:"')]}([{<>.-+*/\_#!?&|%$@^~`)"
                                   "\n";
constexpr std::size_t longest_for_signs = 24;
/// Up to this size a cut may start at any byte, and not only with a token.
constexpr std::size_t longest_for_bytes = 12;
constexpr std::size_t most_candidates = 1024;
constexpr std::size_t tried_at_once = 64;

std::vector<ByteEdit> edits_with(BytesView text, std::size_t count, std::string_view bytes) {
  std::vector<ByteEdit> edits;
  for (const char byte : bytes) {
    // The last bytes are the least likely to be shared with a sibling that starts alike.
    for (std::size_t at = text.size() + 1 - count; at-- > 0;) {
      if (count == 0 || text[at] != byte) edits.push_back({at, count, {byte}});
    }
  }
  return edits;
}

std::vector<ByteEdit> giving(Result wanted, Probe& probe, const Case& core,
                             std::vector<ByteEdit> edits) {
  std::vector<Bytes> texts;
  texts.reserve(edits.size());
  for (const ByteEdit& edit : edits) texts.push_back(edit.applied_to(core.input));
  const std::vector<Result> results = run_texts(probe, core, texts);
  std::size_t index = 0;
  std::erase_if(edits, [&](const ByteEdit& /*edit*/) { return results[index++] != wanted; });
  return edits;
}

std::vector<std::size_t> cut_points(BytesView text) {
  std::vector<std::size_t> points{0};
  if (text.size() <= longest_for_bytes) {
    while (points.back() < text.size()) points.push_back(points.back() + 1);
  } else {
    for (const Range token : tokens_of(text)) points.push_back(token.end);
  }
  return points;
}

/// `text` with one run of bytes cut out, or with a filler in its place.
std::set<Bytes> plainer_forms(const Bytes& text) {
  const std::vector<std::size_t> points = cut_points(text);
  std::set<Bytes> forms;
  for (auto first = points.begin(); first != points.end(); ++first) {
    for (auto end = first + 1; end != points.end(); ++end) {
      const BytesView run = BytesView(text).substr(*first, *end - *first);
      for (const BytesView with : {"", "0", "a"}) {
        if (run.size() > with.size() || (run == "a" && with == "0")) {
          forms.insert(ByteEdit{*first, run.size(), Bytes(with)}.applied_to(text));
        }
      }
    }
  }
  return forms;
}

/// What may stand before and after the repaired bytes, in place of what does; the shortest first.
std::vector<std::pair<Bytes, Bytes>> plainer_contexts(const Bytes& before, const Bytes& after) {
  std::set<std::pair<Bytes, Bytes>> contexts;
  for (const Bytes& form : plainer_forms(before)) contexts.emplace(form, after);
  for (const Bytes& form : plainer_forms(after)) contexts.emplace(before, form);
  for (const std::size_t left : cut_points(before)) {
    for (const std::size_t right : cut_points(after)) {
      contexts.emplace(before.substr(left), after.substr(0, right));
      if (left == before.size() || right == after.size()) continue;
      contexts.emplace(Bytes(before).erase(left, 1), Bytes(after).erase(right, 1));
      contexts.emplace(before.substr(0, left), after.substr(right + 1));
    }
  }
  contexts.erase({before, after});
  std::vector<std::pair<Bytes, Bytes>> sorted(contexts.begin(), contexts.end());
  std::ranges::stable_sort(sorted, {},
                           [](const auto& both) { return both.first.size() + both.second.size(); });
  sorted.resize(std::min(sorted.size(), most_candidates));
  return sorted;
}

}  // namespace

std::vector<Result> run_texts(Probe& probe, const Case& like, const std::vector<Bytes>& texts) {
  std::vector<Case> cases;
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    std::optional<Case> made = case_like(like, texts[index]);
    if (!made) continue;
    cases.push_back(std::move(*made));
    indices.push_back(index);
  }
  std::vector<Result> results(texts.size(), Result::silent);
  const std::vector<Result> found = probe.run(cases);
  for (std::size_t i = 0; i < found.size(); ++i) results[indices[i]] = found[i];
  return results;
}

Repairs find_repairs(Probe& probe, const Case& core) {
  const Bytes& text = core.input;
  std::vector<ByteEdit> deletions;
  std::vector<ByteEdit> changes;
  for (std::size_t at = text.size(); at-- > 0;) {
    deletions.push_back({at, 1});
    if (class_of(text[at]) != ByteClass::upper) continue;
    changes.push_back({at, 1, {static_cast<char>(text[at] - 'A' + 'a')}});
  }
  std::ranges::move(edits_with(text, 1, fillers), std::back_inserter(changes));
  std::vector<std::vector<ByteEdit>> kinds{deletions};
  // Where a try that shows the symptom is dear, most of these would be.
  if (!probe.dear()) kinds.insert(kinds.end(), {changes, edits_with(text, 0, fillers)});
  if (!probe.dear() && text.size() <= longest_for_signs && !options_for(probe.symptom()).singly) {
    kinds.insert(kinds.end(), {edits_with(text, 0, signs), edits_with(text, 1, signs)});
  }
  Repairs repairs;
  for (auto kind = kinds.begin(); kind != kinds.end() && repairs.edits.empty(); ++kind) {
    repairs.edits = giving(Result::accepted, probe, core, *kind);
  }
  if (repairs.edits.empty()) repairs = {giving(Result::refused, probe, core, deletions), true};
  if (repairs.edits.empty()) return repairs;
  const ByteEdit best = repairs.edits.front();
  std::erase_if(repairs.edits,
                [&](const ByteEdit& edit) { return best.count == 0 && edit.at != best.at; });
  repairs.begin = std::ranges::min(repairs.edits, {}, &ByteEdit::at).at;
  repairs.end = std::ranges::max(repairs.edits, {}, &ByteEdit::at).at + best.count;
  return repairs;
}

Bytes simplify_context(Probe& probe, const Bytes& text, const Repairs& repairs,
                       const Probe::Filter& admits) {
  const Bytes window = text.substr(repairs.begin, repairs.end - repairs.begin);
  ByteEdit repair = repairs.edits.front();
  repair.at -= repairs.begin;
  const Bytes repaired = repair.applied_to(window);
  const auto shows = [&](const Case& candidate) {
    return probe.run({&candidate, 1})[0] == Result::shows && admits(candidate);
  };
  std::pair context(text.substr(0, repairs.begin), text.substr(repairs.end));
  for (bool changed = true; changed && !probe.spent();) {
    const auto contexts = plainer_contexts(context.first, context.second);
    changed = false;
    for (std::size_t first = 0; first < contexts.size() && !changed; first += tried_at_once) {
      const auto some =
          std::span(contexts).subspan(first, std::min(tried_at_once, contexts.size() - first));
      std::vector<Bytes> cured;
      for (const auto& [before, after] : some)
        cured.push_back(Bytes(before).append(repaired).append(after));
      // Those are cheap to try even where the symptom is a crash, so they sift the candidates.
      const std::vector<Result> results = run_texts(probe, Case(), cured);
      for (std::size_t i = 0; i < some.size() && !changed; ++i) {
        changed = results[i] == Result::accepted &&
                  shows(Case::of(some[i].first + window + some[i].second));
        if (changed) context = some[i];
      }
    }
  }
  return context.first + window + context.second;
}

}  // namespace outvote
