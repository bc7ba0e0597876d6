#include "core/inputs/shapes/shapes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/inputs/choices.h"
#include "core/inputs/shapes/expand.h"
#include "core/inputs/shapes/grammar.h"
#include "core/inputs/shapes/language.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/nearest.h"

namespace outvote {
namespace {

using shapes::Grammar;

template <typename Names>
std::vector<std::string> sorted_once(const Names& names) {
  std::vector<std::string> sorted(names.begin(), names.end());
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  return sorted;
}

std::vector<std::string> shape_names(const Grammar& grammar) {
  std::vector<std::string> names;
  for (const shapes::Type& type : grammar.types) {
    for (const shapes::Shape& shape : type.shapes) {
      if (!shape.name.empty()) names.push_back(shape.name);
    }
  }
  return sorted_once(names);
}

/// Returns whether `name` names any shape.
bool set_weight(Grammar& grammar, std::string_view name, std::uint32_t weight) {
  bool found = false;
  for (shapes::Type& type : grammar.types) {
    for (shapes::Shape& shape : type.shapes) {
      if (shape.name.empty() || !names_shape(name, shape.name)) continue;
      shape.weight = weight;
      found = true;
    }
  }
  return found;
}

/// A group sorts before its members, so a member's own weight wins.
void apply_weights(Grammar& grammar, const std::map<std::string, std::uint32_t>& weights) {
  for (const auto& [name, weight] : weights) {
    if (weight > shapes::max_count) {
      throw Error(fmt::format("{}: the weight given for '{}' is more than {}", grammar.origin, name,
                              shapes::max_count));
    }
    if (set_weight(grammar, name, weight)) continue;
    const std::string near = nearest(name, shape_names(grammar));
    throw Error(fmt::format("{}: a weight is given for '{}', but there is no such shape{}",
                            grammar.origin, name,
                            near.empty() ? "" : fmt::format("; the nearest is '{}'", near)));
  }
}

/// Immutable, and so safe to share between threads.
class ShapesGenerator final : public Generator, public Swarmer {
 public:
  ShapesGenerator(Grammar grammar, std::vector<std::string> names, std::size_t max_size)
      : grammar_(std::move(grammar)), names_(std::move(names)), max_size_(max_size) {}

  bool generate(std::span<Case> cases, const std::atomic<bool>* stop) override {
    for (Case& subject : cases) {
      if (stop != nullptr && stop->load(std::memory_order_relaxed)) return false;
      make(subject, nullptr);
    }
    return true;
  }

  void generate_without(const Omissions& omissions, Random& random, Case& subject) override {
    const Redrawing redrawing{omissions, random, subject.choices};
    make(subject, &redrawing);
  }

  Description describe(const Case& subject) override {
    if (subject.generator) return {.rules = sorted_once(trace(subject.choices).shapes)};
    std::vector<std::string> names;
    if (const std::optional<Tree> tree = syntax_.parse(subject.input)) {
      for (const Site& site : syntax_.sites_of(*tree)) {
        const std::string& name = syntax_.rule(*site.node).name;
        if (!name.empty()) names.push_back(name);
      }
    }
    return {.rules = sorted_once(names)};
  }

  const Language* language() const override { return &language_; }

  std::vector<std::string> rules() const override { return names_; }

  std::vector<ChoiceSpan> spans(BytesView choices) override { return trace(choices).spans; }

 private:
  void make(Case& subject, const Redrawing* redrawing) const {
    Case made = Case::parse(
        shapes::expand(grammar_, max_size_, subject.choices, nullptr, redrawing), sequence_origin_);
    subject.input = std::move(made.input);
    subject.steps = std::move(made.steps);
  }

  shapes::Trace trace(BytesView choices) const {
    shapes::Trace trace;
    Bytes copy(choices);
    shapes::expand(grammar_, max_size_, copy, &trace);
    return trace;
  }

  Grammar grammar_;
  shapes::TreeSyntax syntax_{grammar_};
  shapes::ShapesLanguage language_{syntax_};
  std::vector<std::string> names_;
  std::size_t max_size_;
  std::string sequence_origin_ = "a sequence made from " + grammar_.origin;
};

}  // namespace

std::shared_ptr<Generator> load_shapes(const ShapesConfig& config) {
  Grammar grammar = shapes::parse(read_text_file(config.file), config.file.string());
  shapes::check_endings(grammar);
  std::vector<std::string> names = shape_names(grammar);
  apply_weights(grammar, config.weights);
  for (const std::string& name : config.avoid) {
    set_weight(grammar, name, 0);
  }
  if (!shapes::analyse(grammar)) {
    grammar.fail(grammar.types[0].line,
                 fmt::format("no '{}' can be made without the shapes that are avoided or have "
                             "weight 0",
                             grammar.types[0].name));
  }
  return std::make_shared<ShapesGenerator>(std::move(grammar), std::move(names), config.max_size);
}

}  // namespace outvote
