#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/inputs/random.h"
#include "core/inputs/rule_lister.h"
#include "core/triage/structure.h"

namespace outvote {
namespace {

using Rules = std::vector<std::string>;

constexpr std::size_t redraws = 192;
constexpr std::size_t dear_redraws = 32;
constexpr std::size_t most_alike = 24;
constexpr std::size_t trailing_choices = 4;
constexpr std::size_t most_cuts = 16;

class ChoiceStructure final : public Structure {
 public:
  ChoiceStructure(const Case& subject, Generator& generator)
      : subject_(subject), generator_(generator) {}

  Match match(const Pattern& pattern) const override {
    if (const auto* text = std::get_if<TextPattern>(&pattern.form))
      return text->match(subject_.input);
    const auto* needed = std::get_if<RulePattern>(&pattern.form);
    if (needed == nullptr || !std::ranges::includes(rules(), needed->rules)) return Match::none;
    return Match::firm;
  }

  /// Takes out the parts that bring in one of the rules, whichever of them the fewest do.
  std::vector<Case> healed(const Pattern& pattern) const override {
    const auto* needed = std::get_if<RulePattern>(&pattern.form);
    if (needed == nullptr || match(pattern) == Match::none) return {};
    std::vector<ChoiceSpan> best;
    for (const std::string& rule : needed->rules) {
      std::vector<ChoiceSpan> bringing = spans_bringing(rule);
      if (!bringing.empty() && (best.empty() || bringing.size() < best.size()))
        best = std::move(bringing);
    }
    if (best.empty()) return {};
    return made_from({without(best, true), without(best, false)});
  }

  Reduction reduce(Probe& probe) const override {
    return probe.experiments().reduce(
        subject_, probe.test(),
        {.out_of_time = [&] { return probe.spent(); }, .keep_choices = true});
  }

  /// A rule is needed unless several redrawn cases that lack it, or all, show the symptom still.
  Generalisation generalise(Probe& probe) const override {
    Generalisation result{.core = subject_};
    if (!generator_.steerable()) return result;
    const std::vector<Case> cases =
        redrawn(probe.dear() || probe.symptom().has(Status::crash) ? dear_redraws : redraws);
    const std::vector<Probe::Result> results = probe.run(cases);
    const std::vector<Rules> used = rules_of(cases);
    std::map<std::string, std::size_t> shown_without;
    std::map<std::string, std::size_t> gone_without;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const bool shows = results[i] == Probe::Result::shows;
      if (shows && result.alike.size() < most_alike) result.alike.push_back(cases[i]);
      if (agrees(results[i]) && result.near_misses.size() < most_alike) {
        result.near_misses.push_back(cases[i]);
      }
      Rules lacking;
      std::ranges::set_difference(rules(), used[i], std::back_inserter(lacking));
      // Where several rules went at once, there is no telling which of them was missed.
      if (!shows && lacking.size() > 1) continue;
      for (const std::string& rule : lacking) ++(shows ? shown_without : gone_without)[rule];
    }
    Rules needed = rules();
    std::erase_if(needed, [&](const std::string& rule) {
      return shown_without[rule] > std::min<std::size_t>(1, gone_without[rule]);
    });
    // If it can do without each, it is filed under those that it does without least often.
    for (std::size_t times = 1; needed.empty() && !rules().empty(); ++times) {
      std::ranges::copy_if(rules(), std::back_inserter(needed),
                           [&](const std::string& rule) { return shown_without[rule] == times; });
    }
    if (needed.empty()) {
      result.place = "text " + skeleton_of(subject_.input, {});
      result.pattern = {TextPattern::of(subject_.input)};
      return result;
    }
    result.text = fmt::format("a case that uses {}", fmt::join(needed, ", "));
    result.place = fmt::format("rules {}", fmt::join(needed, " "));
    result.pattern = {RulePattern{needed}, true};
    return result;
  }

  std::vector<Case> cuts(Probe& /*probe*/) const override {
    std::vector<Bytes> streams;
    for (const ChoiceSpan& span : spans()) {
      if (streams.size() < most_cuts) streams.push_back(without({span}, true));
    }
    return made_from(std::move(streams));
  }

 private:
  std::vector<ChoiceSpan> spans() const { return generator_.spans(subject_.choices); }

  const Rules& rules() const {
    if (!rules_) rules_ = rules_of({&subject_, 1})[0];
    return *rules_;
  }

  std::vector<Rules> rules_of(std::span<const Case> cases) const {
    std::vector<const Case*> pointers;
    for (const Case& each : cases) pointers.push_back(&each);
    if (auto* lister = dynamic_cast<RuleLister*>(&generator_)) return lister->rules_of(pointers);
    std::vector<Rules> all;
    for (const Case& each : cases) all.push_back(generator_.describe(each).rules);
    return all;
  }

  /// The parts that use `rule` when all that is neither in them nor around them is zeroed. They
  /// hold no smaller such part, and come in the order of the choices.
  std::vector<ChoiceSpan> spans_bringing(const std::string& rule) const {
    const std::vector<ChoiceSpan> all = spans();
    const auto within = [](const ChoiceSpan& inner, const ChoiceSpan& outer) {
      return inner.begin >= outer.begin && inner.end <= outer.end;
    };
    if (rules_by_span_.empty()) {
      std::vector<Case> alone;
      for (const ChoiceSpan& span : all) {
        Bytes choices = subject_.choices;
        for (const ChoiceSpan& other : all) {
          if (within(other, span) || within(span, other)) continue;
          choices.replace(other.begin, other.end - other.begin, other.end - other.begin, '\0');
        }
        alone.push_back({.generator = subject_.generator, .choices = std::move(choices)});
      }
      rules_by_span_ = rules_of(alone);
    }
    std::vector<ChoiceSpan> bringing;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!std::ranges::binary_search(rules_by_span_[i], rule)) continue;
      while (!bringing.empty() && within(all[i], bringing.back())) bringing.pop_back();
      bringing.push_back(all[i]);
    }
    return bringing;
  }

  /// The choices with these spans, which must be in order, deleted or else zeroed.
  Bytes without(const std::vector<ChoiceSpan>& spans, bool deleted) const {
    Bytes choices = subject_.choices;
    for (auto span = spans.rbegin(); span != spans.rend(); ++span) {
      const std::size_t size = span->end - span->begin;
      if (span->begin < choices.size())
        choices.replace(span->begin, size, deleted ? 0 : size, '\0');
    }
    return choices;
  }

  /// Each has one choice changed, of those that reduction could not zero. Always the same ones.
  std::vector<Case> redrawn(std::size_t count) const {
    std::vector<std::size_t> offsets;
    for (std::size_t at = 0; at < subject_.choices.size(); ++at) {
      if (subject_.choices[at] != 0) offsets.push_back(at);
    }
    Random random(0);
    // Zeros at the end are left out of the choices, but are choices all the same.
    const Bytes padded = subject_.choices + Bytes(trailing_choices, '\0');
    std::vector<Bytes> streams(count, padded);
    for (std::size_t i = 0; i < count; ++i) {
      const bool anywhere = offsets.empty() || i % 2 == 1;
      const std::size_t at =
          anywhere ? random.below(padded.size()) : offsets[i / 2 % offsets.size()];
      streams[i].replace(at, 1, 1, static_cast<char>(random.next()));
    }
    return made_from(std::move(streams));
  }

  /// Each input once, and never the subject's own.
  std::vector<Case> made_from(std::vector<Bytes> streams) const {
    std::vector<Case> cases;
    cases.reserve(streams.size());
    for (Bytes& choices : streams) {
      cases.push_back({.generator = subject_.generator, .choices = std::move(choices)});
    }
    generator_.generate(cases, nullptr);
    std::set<Bytes> seen{subject_.input};
    std::erase_if(cases, [&](const Case& made) { return !seen.insert(made.input).second; });
    return cases;
  }

  const Case& subject_;
  Generator& generator_;
  mutable std::optional<Rules> rules_;
  mutable std::vector<Rules> rules_by_span_;
};

}  // namespace

std::unique_ptr<Structure> make_choice_structure(const Case& subject, Generator& generator) {
  return std::make_unique<ChoiceStructure>(subject, generator);
}

}  // namespace outvote
