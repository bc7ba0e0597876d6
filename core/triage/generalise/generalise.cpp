#include "core/triage/generalise/generalise.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/reduce/alignment.h"

namespace outvote {

std::vector<Generaliser::Result> Generaliser::run(const std::vector<Change>& changes) {
  Edits edits;
  for (const Change& change : changes) edits.push_back(change.edit);
  const Pair pair = core_.pair;
  const Answer& before = answers_.answers[pair.witness];
  std::vector<Result> results;
  for (std::optional<Example>& tried : try_edits(experiments_, core_, edits)) {
    const Change& change = changes[results.size()];
    Result& result = results.emplace_back(tried ? Result::other : Result::untried);
    if (!tried) continue;
    Example& example = *tried;
    if (separates(example.signature, pair)) {
      const Symptom symptom = symptom_of(experiments_.judge(), example, pair);
      if (!persists(core_.symptom, symptom, true)) {
        if (!is_about_values(symptom))
          found_.strays.try_emplace(symptom, std::move(example.subject));
        continue;
      }
      result = Result::shows;
      if (example.subject.input != tree().subject().input)
        found_.showing.push_back(std::move(example.subject));
    } else if (is_cure(core_.symptom, example, pair)) {
      result = Result::cured;
      const Bytes& after = example.answers[pair.witness].value;
      cures_.push_back({before.status == Status::ok ? Alignment(before.value, after).distance() : 0,
                        change.repair, std::move(example.subject)});
    } else if (together(example.signature, pair.member, pair.witness)) {
      refused_.push_back(std::move(example.subject));
    }
  }
  return results;
}

bool Generaliser::is_hole(std::size_t branch, std::size_t begin, std::size_t end,
                          std::span<const Bytes> texts) {
  if (texts.size() < least_samples) return false;
  std::vector<Change> changes;
  for (const Bytes& text : texts) changes.push_back({{{branch, begin, end, text}}});
  // Most stretches are needed, and the least plain text shows that in one try.
  if (run({changes.back()})[0] != Result::shows) return false;
  return std::ranges::count(run(changes), Result::shows) == std::ssize(changes);
}

Generalisation Generaliser::find() {
  const std::vector<InputTree::Branch>& branches = tree().branches();
  std::vector<std::string> lines;
  for (std::size_t branch = 0; branch < branches.size(); ++branch) {
    const InputTree::Branch& own = branches[branch];
    const bool is_only_one = branch + 1 == branches.size() && found_.place.empty();
    std::string text = "<anything>";
    if (own.maker != nullptr) {
      text = add_rules(branch);
    } else if (is_only_one || !is_hole(branch, 0, own.text.size(), own.samples)) {
      found_.place += own.name + '\n';
      text = tree().is_typed(branch) ? add_nodes(branch) : add_characters(branch);
    }
    lines.push_back(own.name.empty() ? text : own.name + ": " + text);
  }
  if (!tree().has_steps()) found_.text = fmt::format("{}", fmt::join(lines, "\n"));

  std::ranges::stable_sort(cures_, {}, &Cure::distance);
  std::vector<Pattern::Repair>& repairs = found_.pattern.repairs;
  for (Cure& cure : cures_) {
    found_.near_misses.push_back(std::move(cure.healed));
    const std::optional<Pattern::Repair>& repair = cure.repair;
    const auto is_there = [&](const Pattern::Repair& other) {
      return std::tie(other.need, other.place, other.index) ==
             std::tie(repair->need, repair->place, repair->index);
    };
    if (repair && repairs.size() < most_repairs && std::ranges::none_of(repairs, is_there)) {
      found_.pattern.is_pinned |= repair->place == Pattern::Repair::Place::node &&
                                  cure.distance == 0 && core_.symptom.other == Status::ok;
      repairs.push_back(*repair);
    }
  }
  found_.cures = cures_.size();
  std::ranges::move(refused_, std::back_inserter(found_.near_misses));
  return std::move(found_);
}

Generalisation generalise(Experiments& experiments, const Split& core, const Example& answers) {
  return Generaliser(experiments, core, answers).find();
}

}  // namespace outvote
