#include <algorithm>
#include <set>

#include "core/findings/text_pattern.h"
#include "core/reduce/tokens.h"
#include "core/triage/probe.h"
#include "core/triage/text/repair.h"
#include "core/triage/text/text_structure.h"

namespace outvote {
namespace {

// A reduced text may still be padded: with bytes that `Probe::bars` kept the reducer from cutting,
// or with a string where a digit would do. `in_plain_context` and `in_normal_form` bring the texts
// of one cause to one form.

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

/// With plain repeats and long numbers, and as little as can be around the bytes that repair it.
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

/// With the simplest bytes, and cut further if a like repair then still works. A byte moves only
/// within a class that works as a whole. A text that has no repair is cut freely.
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

using Result = Probe::Result;
using Place = TextPattern::Cure::Place;

constexpr std::size_t most_cures = 3;
constexpr std::size_t alike_per_byte = 6;
/// One of each class that is tried in a gap, or in place of a byte that any letter can replace.
constexpr std::string_view samples = "z1 ~";

/// What a sample speaks for. Where a letter and a sign will both do, anything is taken to.
ByteSet implied_by(const ByteSet& passing) {
  if (passing['z'] && passing['~']) return ByteSet().set();
  ByteSet set;
  if (passing['z']) set |= members_of(ByteClass::lower) | members_of(ByteClass::upper);
  if (passing['1']) set |= members_of(ByteClass::digit);
  if (passing[' ']) set.set(' ').set('\t').set('\n').set('\r');
  return set;
}

class TextTrigger {
 public:
  TextTrigger(Probe& probe, Case core, std::vector<ByteSet> leeway)
      : probe_(probe),
        core_(std::move(core)),
        leeway_(std::move(leeway)),
        pattern_(TextPattern::of(core_.input, leeway_)) {}

  Generalisation find() {
    Bytes place = skeleton_of(text(), leeway_);
    if (text().size() <= longest_repaired) {
      find_window();
      if (!probe_.dear()) widen();
      find_limits(pattern_.window_begin, cured_by_refusal_ ? 0 : pattern_.window_end);
      if (!probe_.dear() && !inserts_ && window_moves()) place = "anywhere " + window_skeleton();
    } else {
      find_limits(0, probe_.dear() ? 0 : text().size());
      cured_by_refusal_ = pattern_.cures.empty();
      pattern_.window_end = text().size();
    }
    const bool learnt =
        !core_.is_sequence() && (text().size() <= longest_repaired || !cured_by_refusal_);
    return {core_,           learnt ? pattern_.render(text()) : "",
            "text " + place, {pattern_, cured_by_refusal_},
            alike(),         near_misses_};
  }

 private:
  const Bytes& text() const { return core_.input; }

  Bytes edited(std::size_t at, std::size_t count, BytesView with) const {
    return Bytes(text()).replace(at, count, with);
  }

  std::vector<Result> run(const std::vector<Bytes>& texts) {
    return run_texts(probe_, core_, texts);
  }

  /// Those of `bytes` that give `wanted` when put in place of `count` bytes at `at`.
  ByteSet giving(Result wanted, BytesView bytes, std::size_t at, std::size_t count) {
    std::vector<Bytes> texts;
    for (const char& byte : bytes) texts.push_back(edited(at, count, {&byte, 1}));
    const std::vector<Result> results = run(texts);
    ByteSet set;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      set[static_cast<unsigned char>(bytes[i])] = results[i] == wanted;
    }
    return set;
  }

  /// The window runs from the first byte whose change cures the core to the last.
  void find_window() {
    const Repairs repairs = find_repairs(probe_, core_);
    cured_by_refusal_ = repairs.by_refusal;
    inserts_ = !repairs.edits.empty() && repairs.begin == repairs.end;
    for (const ByteEdit& edit : repairs.edits) {
      near_misses_.push_back(*case_like(core_, edit.applied_to(text())));
    }
    if (inserts_ && repairs.begin == text().size()) {
      pattern_.missing_end = repairs.edits.front().with;
      return;
    }
    pattern_.window_begin = repairs.begin - (inserts_ && repairs.begin > 0 ? 1 : 0);
    pattern_.window_end = repairs.end + (inserts_ ? 1 : 0);
    for (const ByteEdit& edit : repairs.edits) {
      if (pattern_.cures.size() < most_cures)
        pattern_.cures.push_back(
            {edit.at, edit.with, inserts_ ? Place::before_unit : Place::on_unit});
    }
    // Another member may have a fault of its own on what is left when this one's part is redrawn.
    std::vector<Bytes> redrawn;
    for (std::size_t at = repairs.begin; at < repairs.end && !cured_by_refusal_ && !probe_.dear();
         ++at) {
      for (const char& sample : samples) redrawn.push_back(edited(at, 1, {&sample, 1}));
    }
    const std::vector<Result> results = run(redrawn);
    for (std::size_t i = 0; i < redrawn.size(); ++i) {
      if (results[i] == Result::accepted) near_misses_.push_back(*case_like(core_, redrawn[i]));
    }
  }

  void widen() {
    const bool cheap = !options_for(probe_.symptom()).singly;
    Bytes own_signs;
    for (const char byte : text()) {
      const bool is_new = own_signs.find(byte) == Bytes::npos;
      if (is_new && class_of(byte) == ByteClass::punctuation) own_signs += byte;
    }
    for (std::size_t at = 0; at < text().size() && !probe_.spent(); ++at) {
      TextPattern::Unit& unit = pattern_.units[at];
      if (unit.values['z']) unit.values |= implied_by(giving(Result::shows, samples, at, 1));
      // As in a hex digit, which may be a letter of either case too.
      if (unit.values.count() >= 3 && !unit.values['z'] && is_alphanumeric(text()[at]) && cheap) {
        unit.values |= giving(Result::shows, "0123456789abcdefABCDEF", at, 1);
      }
      if (class_of(text()[at]) == ByteClass::lower && cheap) {
        unit.values |=
            giving(Result::shows, Bytes(1, static_cast<char>(text()[at] - 'a' + 'A')), at, 1);
      }
      if (at == 0) continue;
      unit.gap = implied_by(giving(Result::shows, samples, at, 0));
      if (!unit.gap.all()) continue;
      const ByteSet passing = giving(Result::shows, own_signs, at, 0);
      for (const unsigned char sign : own_signs) unit.gap[sign] = passing[sign];
    }
    if (cured_by_refusal_ || pattern_.cures.empty()) return;
    pattern_.not_before = implied_by(giving(Result::accepted, "z1", pattern_.window_begin, 0));
    pattern_.not_after = implied_by(giving(Result::accepted, "z1", pattern_.window_end, 0));
    // The core's own neighbours are no bar, whatever one more of them does.
    if (pattern_.window_begin > 0) {
      pattern_.not_before &= ~pattern_.units[pattern_.window_begin - 1].values;
    }
    if (pattern_.window_end < text().size()) {
      pattern_.not_after &= ~pattern_.units[pattern_.window_end].values;
    }
  }

  /// A number or a name may be past some limit. Any longer one is too, though no change of one byte
  /// would cure that.
  void find_limits(std::size_t first, std::size_t last) {
    for (std::size_t at = first; at < last; ++at) {
      if (!is_alphanumeric(text()[at])) continue;
      const auto [begin, end] = word_around(text(), at);
      const bool is_number = class_of(text()[at]) == ByteClass::digit;
      const std::size_t size = end - begin;
      const Bytes plain = is_number ? "1" : "z";
      at = end - 1;
      if (size < 3) continue;
      const std::vector<Result> results =
          run({edited(begin, size, plain), edited(begin, size, Bytes(size + 1, plain[0]))});
      if (results != std::vector{Result::accepted, Result::shows}) continue;
      pattern_.cures.insert(pattern_.cures.begin(), {begin, plain, Place::on_word});
      for (std::size_t unit = begin; unit < end && is_number; ++unit) {
        pattern_.units[unit].values |= members_of(ByteClass::digit);
        pattern_.units[unit].gap |= members_of(ByteClass::digit);
      }
      if (is_number && end < text().size()) pattern_.units[end].gap |= members_of(ByteClass::digit);
    }
  }

  /// Whether the fault shows with the window at another offset too, as a stray byte's does.
  bool window_moves() {
    const std::size_t size = pattern_.window_end - pattern_.window_begin;
    const Bytes window = text().substr(pattern_.window_begin, size);
    const Bytes rest = edited(pattern_.window_begin, size, "");
    std::vector<Bytes> texts;
    for (std::size_t at = 0; at <= rest.size(); ++at)
      texts.push_back(Bytes(rest).insert(at, window));
    std::erase(texts, text());
    return std::ranges::count(run(texts), Result::shows) > 0;
  }

  Bytes window_skeleton() const {
    const std::size_t size = pattern_.window_end - pattern_.window_begin;
    const std::span<const ByteSet> leeway = leeway_;
    return skeleton_of(text().substr(pattern_.window_begin, size),
                       leeway.empty() ? leeway : leeway.subspan(pattern_.window_begin, size));
  }

  std::vector<Case> alike() const {
    std::vector<Case> cases;
    for (std::size_t at = 0; at < leeway_.size(); ++at) {
      const std::size_t stride = 1 + leeway_[at].count() / alike_per_byte;
      for (unsigned byte = 0, seen = 0; byte < leeway_[at].size(); ++byte) {
        const char value = static_cast<char>(byte);
        if (!leeway_[at][byte] || value == text()[at] || seen++ % stride != 0) continue;
        cases.push_back(Case::of(edited(at, 1, {&value, 1})));
      }
    }
    return cases;
  }

  Probe& probe_;
  Case core_;
  std::vector<ByteSet> leeway_;
  TextPattern pattern_;
  std::vector<Case> near_misses_;
  bool cured_by_refusal_ = false;
  bool inserts_ = false;  ///< Something is missing from the core.
};

}  // namespace

Generalisation generalise_text(Probe& probe, const Case& core) {
  // From here on it is the repair that keeps the core from sliding.
  probe.bars = nullptr;
  const Case text = in_plain_context(probe, core);
  if (probe.is_known(text)) return {.core = text};
  Reduction simplest = in_normal_form(probe, text);
  if (probe.is_known(simplest.smallest)) return {.core = simplest.smallest};
  return TextTrigger(probe, std::move(simplest.smallest), std::move(simplest.leeway)).find();
}

}  // namespace outvote
