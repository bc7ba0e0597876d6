#include "core/triage/parts/parts_structure.h"

#include <algorithm>

#include "core/inputs/parts/language.h"
#include "core/model/syntax.h"
#include "core/triage/parts/joint_edits.h"
#include "core/triage/probe.h"
#include "core/triage/text/text_structure.h"

namespace outvote {
namespace {

/// While it lives, a probe and its experiments work on one part of a case as if that were the whole
/// input, in that part's language. The other parts stay as they are. So each part is reduced and
/// generalised by the means that suit it.
class PartFocus {
 public:
  /// `parts` must not change meanwhile.
  PartFocus(Probe& probe, const PartsLanguage& language, const std::vector<Case>& parts,
            std::size_t index);
  PartFocus(const PartFocus&) = delete;
  PartFocus& operator=(const PartFocus&) = delete;
  ~PartFocus();

  /// Whether the probe has said that it knows a core.
  bool met_known() const { return met_known_; }

 private:
  /// The probe's own questions are about whole cases.
  bool ask_of_whole(const std::function<bool()>& question);

  Probe& probe_;
  Experiments::Frame frame_;
  decltype(Probe::bars) bars_;
  decltype(Probe::enters) enters_;
  decltype(Probe::is_known) is_known_;
  bool met_known_ = false;
};

PartFocus::PartFocus(Probe& probe, const PartsLanguage& language, const std::vector<Case>& parts,
                     std::size_t index)
    : probe_(probe),
      frame_{language.parts()[index].generators,
             [&language, &parts, index](const Case& part) {
               std::vector<Case> all = parts;
               all[index] = part;
               return language.join(all);
             }},
      bars_(probe.bars),
      enters_(probe.enters),
      is_known_(probe.is_known) {
  if (bars_) {
    probe.bars = [this](const Case& part) {
      return ask_of_whole([&] { return bars_(frame_.around(part)); });
    };
  }
  probe.enters = [this](const Case& from, const Case& to) {
    return ask_of_whole([&] { return enters_(frame_.around(from), frame_.around(to)); });
  };
  probe.is_known = [this](const Case& part) {
    return met_known_ = ask_of_whole([&] { return is_known_(frame_.around(part)); });
  };
  probe.experiments().set_frame(&frame_);
}

PartFocus::~PartFocus() {
  probe_.experiments().set_frame(nullptr);
  probe_.bars = std::move(bars_);
  probe_.enters = std::move(enters_);
  probe_.is_known = std::move(is_known_);
}

bool PartFocus::ask_of_whole(const std::function<bool()>& question) {
  probe_.experiments().set_frame(nullptr);
  const bool answer = question();
  probe_.experiments().set_frame(&frame_);
  return answer;
}

/// Fewer would not show that a part's text makes no difference.
constexpr std::size_t least_samples = 3;

class PartsStructure final : public Structure {
 public:
  PartsStructure(const Case& subject, std::vector<Case> parts, const PartsLanguage& language,
                 const TriageSettings& settings)
      : subject_(subject), parts_(std::move(parts)), language_(language), settings_(settings) {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Case& part = parts_[index];
      // It may have taken another part's words, which its choices do not hold.
      if (part.generator &&
          dynamic_cast<const PartFinder*>(
              language.parts()[index].generators[*part.generator].get()) != nullptr) {
        part = Case::of(std::move(part.input));
      }
      structures_.push_back(structure_of(parts_, index));
    }
  }

  Match match(const Pattern& pattern) const override {
    const auto* own = std::get_if<PartsPattern>(&pattern.form);
    if (own == nullptr) return make_text_structure(subject_)->match(pattern);
    Match least = Match::firm;
    for (std::size_t at = 0; at < own->names.size() && least != Match::none; ++at) {
      const std::optional<std::size_t> index = index_of(own->names[at]);
      least = index ? std::min(least, match_part(*index, own->patterns[at])) : Match::none;
    }
    return least;
  }

  std::vector<Case> healed(const Pattern& pattern) const override {
    const auto* own = std::get_if<PartsPattern>(&pattern.form);
    std::vector<Case> cases;
    // That other data cures a case says more than that another query does, which may select
    // nothing.
    for (const bool in_data : {true, false}) {
      for (std::size_t at = 0; own != nullptr && at < own->names.size(); ++at) {
        const Pattern& part = own->patterns[at];
        const auto* data = std::get_if<JsonPattern>(&part.form);
        const std::optional<std::size_t> index = index_of(own->names[at]);
        if (!index || (data != nullptr) != in_data ||
            part.cured_by_refusal != pattern.cured_by_refusal)
          continue;
        std::vector<Case> texts = in_data ? std::vector<Case>() : structures_[*index]->healed(part);
        if (in_data)
          std::ranges::transform(data->healed(parts_[*index].input), std::back_inserter(texts),
                                 Case::of);
        add_wholes(parts_, *index, std::move(texts), cases);
      }
      if (!cases.empty()) break;
    }
    return cases;
  }

  Reduction reduce(Probe& probe) const override {
    std::vector<Case> parts = parts_;
    Reduction whole{.last_generated = subject_};
    const std::uint64_t first_try = probe.experiments().tries();
    Bytes before;
    while (before != language_.join(parts).input && !probe.spent()) {
      before = language_.join(parts).input;
      whole.minimal = true;
      for (std::size_t index = 0; index < parts.size(); ++index) try_plainest(probe, parts, index);
      for (std::size_t index = 0; index < parts.size(); ++index) {
        const PartFocus focus(probe, language_, parts, index);
        Reduction own = structure_of(parts, index)->reduce(probe);
        whole.minimal &= own.minimal;
        parts[index] = std::move(own.smallest);
      }
      if (!probe.dear()) adopt_first(probe, joint_cuts(language_, parts), parts);
      // A new name cannot slide to another fault, though it may bring out a known one's trigger.
      const Probe::Filter bars = std::exchange(probe.bars, nullptr);
      while (adopt_first(probe, plainer_names(parts), parts)) {
      }
      probe.bars = bars;
    }
    whole.smallest = language_.join(parts);
    whole.minimal &= whole.smallest.input == before;
    whole.tries = probe.experiments().tries() - first_try;
    return whole;
  }

  Generalisation generalise(Probe& probe) const override {
    std::vector<Case> parts = parts_;
    std::vector<std::optional<Generalisation>> found(parts.size());
    const std::vector<std::size_t> needed = settle_free_parts(probe, parts);
    const std::set<Bytes> free_words = find_free_words(probe, parts);
    for (const std::size_t index : needed) {
      const PartFocus focus(probe, language_, parts, index);
      Generalisation own = is_data(index) ? generalise_json(probe, parts[index], free_words)
                                          : structure_of(parts, index)->generalise(probe);
      parts[index] = own.core;
      if (focus.met_known()) return {.core = language_.join(parts)};
      if (auto* text = std::get_if<TextPattern>(&own.pattern.form)) {
        free_words_in(*text, own.core.input, free_words);
      }
      found[index] = std::move(own);
    }
    const Case core = language_.join(parts);
    return probe.is_known(core) ? Generalisation{.core = core} : combined(parts, found);
  }

  std::vector<Case> cuts(Probe& probe) const override {
    std::vector<Case> cases;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const PartFocus focus(probe, language_, parts_, index);
      std::vector<Case> own = structures_[index]->cuts(probe);
      std::erase_if(own, [&](const Case& cut) {
        return !language_.parts()[index].keeps(parts_[index].input, cut.input);
      });
      add_wholes(parts_, index, std::move(own), cases);
    }
    return cases;
  }

 private:
  std::unique_ptr<Structure> structure_of(const std::vector<Case>& parts, std::size_t index) const {
    return make_structure(parts[index], language_.parts()[index].generators, settings_);
  }

  /// Whether it is JSON that no shapes describe.
  bool is_data(std::size_t index) const {
    const PartLanguage& part = language_.parts()[index];
    return part.form == TextForm::json &&
           std::ranges::none_of(part.generators, [](const auto& generator) {
             return dynamic_cast<const TreeSource*>(generator.get()) != nullptr;
           });
  }

  Match match_part(std::size_t index, const Pattern& pattern) const {
    const auto* data = std::get_if<JsonPattern>(&pattern.form);
    return data != nullptr ? data->match(parts_[index].input) : structures_[index]->match(pattern);
  }

  /// The shared words that could be any others.
  std::set<Bytes> find_free_words(Probe& probe, const std::vector<Case>& parts) const {
    std::set<Bytes> words = shared_words(parts);
    std::erase_if(words, [&](const Bytes& word) {
      const Case other =
          language_.join(renamed(parts, word, class_of(word[0]) == ByteClass::digit ? "2" : "zq"));
      return probe.run({&other, 1})[0] != Probe::Result::shows;
    });
    return words;
  }

  std::optional<std::size_t> index_of(const std::string& name) const {
    const auto found = std::ranges::find(language_.parts(), name, &PartLanguage::name);
    if (found == language_.parts().end()) return std::nullopt;
    return found - language_.parts().begin();
  }

  void add_wholes(std::vector<Case> parts, std::size_t index, std::vector<Case> texts,
                  std::vector<Case>& out) const {
    for (Case& text : texts) {
      parts[index] = std::move(text);
      out.push_back(language_.join(parts));
    }
  }

  bool adopt_first(Probe& probe, PartLists lists, std::vector<Case>& parts) const {
    std::vector<Case> wholes;
    wholes.reserve(lists.size());
    for (const std::vector<Case>& list : lists) wholes.push_back(language_.join(list));
    const Case before = language_.join(parts);
    Experiments& experiments = probe.experiments();
    const auto hit = probe.first_passing(wholes, [&](const Case& whole) {
      return experiments.stays_in_language(before, whole) && experiments.valid(whole);
    });
    if (hit) parts = std::move(lists[*hit]);
    return hit.has_value();
  }

  /// Most faults need only one of the parts, and the others go in one try.
  void try_plainest(Probe& probe, std::vector<Case>& parts, std::size_t index) const {
    const std::vector<Bytes>& samples = language_.parts()[index].samples;
    if (samples.empty() || samples.front().size() >= parts[index].input.size()) return;
    PartLists lists{parts};
    lists[0][index] = Case::of(samples.front());
    adopt_first(probe, std::move(lists), parts);
  }

  /// Gives each part that the fault does not need its first sample. Returns the others: one or
  /// more.
  std::vector<std::size_t> settle_free_parts(Probe& probe, std::vector<Case>& parts) const {
    std::vector<std::size_t> needed;
    for (std::size_t index = parts.size(); index-- > 0;) {
      std::vector<Case> samples;
      for (const Bytes& text : language_.parts()[index].samples) samples.push_back(Case::of(text));
      if (probe.dear()) samples.resize(std::min(samples.size(), least_samples));
      std::vector<Case> wholes;
      add_wholes(parts, index, samples, wholes);
      const bool may_be_free = samples.size() >= least_samples && (index > 0 || !needed.empty());
      if (may_be_free && probe.experiments().valid(wholes[0]) &&
          std::ranges::count(probe.run(wholes), Probe::Result::shows) == std::ssize(wholes)) {
        parts[index] = samples[0];
      } else {
        needed.insert(needed.begin(), index);
      }
    }
    return needed;
  }

  Generalisation combined(const std::vector<Case>& parts,
                          std::vector<std::optional<Generalisation>>& found) const {
    Generalisation whole{.core = language_.join(parts)};
    PartsPattern pattern;
    whole.pattern.cured_by_refusal = true;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const std::string& name = language_.parts()[index].name;
      whole.text += (index == 0 ? "" : "\n") + name + ": ";
      std::optional<Generalisation>& own = found[index];
      if (!own) {
        whole.text += "<anything>";
        continue;
      }
      whole.text += own->text.empty() ? parts[index].input : own->text;
      if (!own->place.empty()) whole.place += name + " " + own->place + "\n";
      whole.pattern.cured_by_refusal &= own->pattern.cured_by_refusal;
      pattern.names.push_back(name);
      pattern.patterns.push_back(std::move(own->pattern));
      add_wholes(parts, index, std::move(own->alike), whole.alike);
      add_wholes(parts, index, std::move(own->near_misses), whole.near_misses);
    }
    // Then only the shape of the data tells it from another.
    if (whole.place.empty()) whole.place = whole.text;
    whole.pattern.form = std::move(pattern);
    return whole;
  }

  const Case& subject_;
  std::vector<Case> parts_;
  const PartsLanguage& language_;
  const TriageSettings& settings_;
  std::vector<std::unique_ptr<Structure>> structures_;  ///< They borrow `parts_`.
};

}  // namespace

std::unique_ptr<Structure> make_parts_structure(const Case& subject, std::vector<Case> parts,
                                                const PartsLanguage& language,
                                                const TriageSettings& settings) {
  return std::make_unique<PartsStructure>(subject, std::move(parts), language, settings);
}

}  // namespace outvote
