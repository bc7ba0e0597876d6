#include "core/inputs/abnf/abnf.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/inputs/abnf/derivation.h"
#include "core/inputs/abnf/linker.h"
#include "core/inputs/abnf/reader.h"
#include "core/inputs/abnf/recogniser.h"

namespace outvote {
namespace {

using Outcome = abnf::Recognition::Outcome;

/// The grammar without its overrides, in which whatever the file leaves open allows any text.
abnf::Grammar as_written(const GrammarConfig& config) {
  using Kind = abnf::Node::Kind;
  abnf::Grammar grammar = abnf::read_grammar(config, abnf::Overrides::ignored);
  const std::uint32_t last = config.encoding == GrammarEncoding::bytes ? 0xff : 0x10ffff;
  const abnf::NodeId any = grammar.add({.kind = Kind::range, .high = last});
  for (abnf::Node& node : grammar.nodes) {
    if (node.kind == Kind::prose || (node.kind == Kind::reference && !grammar.find(node.name))) {
      node = {.kind = Kind::repetition, .children = {any}, .high = abnf::unbounded};
    }
  }
  abnf::link(grammar);
  return grammar;
}

class GrammarGenerator final : public Generator, public PartFinder {
 public:
  GrammarGenerator(abnf::Grammar grammar, const GrammarConfig& config)
      : grammar_(std::move(grammar)),
        shortest_(abnf::find_shortest(grammar_)),
        plan_(abnf::make_plan(grammar_, config)),
        forbids_(config.overrides.empty() ? nullptr : load_abnf_check(config)) {}

  bool generate(std::span<Case> cases, const std::atomic<bool>* stop) override {
    for (Case& each : cases) {
      if (stop != nullptr && stop->load(std::memory_order_relaxed)) return false;
      each.choices.resize(abnf::derive(grammar_, plan_, each.choices, each.input));
      each.steps.clear();
    }
    return true;
  }

  Description describe(const Case& subject) override {
    if (subject.generator) {
      std::vector<bool> used(grammar_.rules.size());
      Bytes text;
      abnf::derive(grammar_, plan_, subject.choices, text, {.rules = &used});
      if (text == subject.input) return {.rules = names_of(used)};
    }
    if (subject.is_sequence()) return {};
    const abnf::Recognition found = abnf::recognise(grammar_, shortest_, subject.input);
    Description description{.rules = names_of(found.rules)};
    if (found.outcome == Outcome::stranger && (!forbids_ || forbids_(subject.input))) {
      description.rendering =
          found.valid_bytes == subject.input.size()
              ? "Outside the grammar: the input ends too early."
              : fmt::format("Outside the grammar: no rule allows what stands at byte offset {}.",
                            found.valid_bytes);
    }
    return description;
  }

  std::vector<std::string> rules() const override {
    std::vector<bool> reached(grammar_.rules.size());
    for (const abnf::NodeId id : grammar_.reachable) {
      const abnf::Node& node = grammar_.nodes[id];
      if (node.kind != abnf::Node::Kind::reference) continue;
      // No description names a rule such as `path-empty`, so it would pass for never used.
      const abnf::Node& body = grammar_.nodes[node.children.front()];
      reached[node.rule] = body.kind != abnf::Node::Kind::literal || !body.values.empty();
    }
    return names_of(reached);
  }

  std::vector<ChoiceSpan> spans(BytesView choices) override {
    std::vector<ChoiceSpan> spans;
    Bytes text;
    abnf::derive(grammar_, plan_, choices, text, {.spans = &spans});
    return spans;
  }

  std::optional<bool> accepts(BytesView input) override {
    const Outcome outcome = abnf::recognise(grammar_, shortest_, input).outcome;
    if (outcome == Outcome::too_hard) return std::nullopt;
    return outcome == Outcome::member;
  }

  std::vector<TextPart> parts_of(BytesView input) const override {
    return abnf::recognise(grammar_, shortest_, input).parts;
  }

 private:
  std::vector<std::string> names_of(const std::vector<bool>& chosen) const {
    std::vector<std::string> names;
    for (std::size_t rule = 0; rule < chosen.size(); ++rule) {
      if (chosen[rule]) names.push_back(grammar_.rules[rule].name);
    }
    std::ranges::sort(names);
    return names;
  }

  abnf::Grammar grammar_;
  /// With the avoided rules: they are still part of the language.
  std::vector<abnf::Shortest> shortest_;
  abnf::Plan plan_;
  GrammarCheck forbids_;  ///< Empty if `grammar_` is as its file has it.
};

}  // namespace

std::shared_ptr<Generator> load_abnf(const GrammarConfig& config) {
  abnf::Grammar grammar = abnf::read_grammar(config);
  abnf::link(grammar);
  return std::make_shared<GrammarGenerator>(std::move(grammar), config);
}

GrammarCheck load_abnf_check(const GrammarConfig& config) {
  abnf::Grammar grammar = as_written(config);
  std::vector<abnf::Shortest> shortest = abnf::find_shortest(grammar);
  return [grammar = std::move(grammar), shortest = std::move(shortest)](BytesView input) {
    const abnf::Recognition found = abnf::recognise(grammar, shortest, input);
    return found.outcome == Outcome::stranger ? std::optional(found.valid_bytes) : std::nullopt;
  };
}

}  // namespace outvote
