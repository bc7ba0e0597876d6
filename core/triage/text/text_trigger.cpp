#include "core/triage/text/text_trigger.h"

#include <algorithm>

#include "core/triage/text/normal_form.h"
#include "core/triage/text/repair.h"
#include "core/triage/text/text_structure.h"

namespace outvote {
namespace {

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
