#include "core/inputs/abnf/abnf.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/inputs/abnf/derivation.h"
#include "core/inputs/abnf/grammar.h"
#include "core/inputs/abnf/reader.h"
#include "core/inputs/abnf/recogniser.h"
#include "core/inputs/abnf/samples.h"
#include "core/inputs/choices.h"
#include "core/inputs/words.h"
#include "core/model/error.h"
#include "core/model/language.h"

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

/// By rule, a reference to it.
std::map<abnf::RuleId, abnf::NodeId> find_word_rules(const abnf::Grammar& grammar,
                                                     const GrammarConfig& config) {
  std::map<abnf::RuleId, abnf::NodeId> references;
  for (const std::string& name : config.word_rules) {
    const std::optional<abnf::RuleId> rule = grammar.find(name);
    const auto reference = std::ranges::find_if(grammar.reachable, [&](abnf::NodeId id) {
      return grammar.nodes[id].kind == abnf::Node::Kind::reference &&
             grammar.nodes[id].rule == rule;
    });
    if (reference == grammar.reachable.end()) {
      throw Error(config.word_rules_origin + ": word_rules: `start` leads to no rule '" + name +
                  "'" + grammar.suggest(name));
    }
    references.emplace(grammar.nodes[*reference].rule, *reference);
  }
  return references;
}

class GrammarGenerator final : public Generator, public Language, public WordTaker, public Swarmer {
 public:
  GrammarGenerator(abnf::Grammar grammar, const GrammarConfig& config)
      : grammar_(std::move(grammar)),
        shortest_(abnf::find_shortest(grammar_)),
        plan_(abnf::make_plan(grammar_, config)),
        word_rules_(find_word_rules(grammar_, config)),
        forbids_(config.has_say ? load_abnf_check(config) : nullptr) {}

  bool generate(std::span<Case> cases, const std::atomic<bool>* stop) override {
    for (Case& each : cases) {
      if (stop != nullptr && stop->load(std::memory_order_relaxed)) return false;
      each.choices.resize(abnf::derive(grammar_, plan_, each.choices, each.input));
      each.steps.clear();
    }
    return true;
  }

  void generate_without(const Omissions& omissions, Random& random, Case& subject) override {
    const Redrawing redrawing{omissions, random, subject.choices};
    subject.choices.resize(
        abnf::derive(grammar_, plan_, subject.choices, subject.input, {}, &redrawing));
    subject.steps.clear();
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
    if (found.outcome == Outcome::stranger && forbids_ && forbids_(subject.input)) {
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

  const Language* language() const override { return this; }

  /// A slot is a rule's number plus one.
  std::optional<std::vector<TreeNode>> nodes_of(BytesView text) const override {
    const abnf::Recognition found = abnf::recognise(grammar_, shortest_, text);
    if (found.outcome != Outcome::member) return std::nullopt;
    std::vector<TreeNode> nodes;
    for (const auto& [begin, end, rule] : found.parts) {
      TreeNode& node = nodes.emplace_back(TreeNode{begin, end});
      node.slot = node.kind = rule ? *rule + 1 : 0;
      if (!rule) node.list = nodes.size();
    }
    return nodes;
  }

  std::optional<Bytes> spelled(Bytes text) const override {
    if (abnf::recognise(grammar_, shortest_, text).outcome != Outcome::member) return std::nullopt;
    return text;
  }

  std::vector<Bytes> stand_ins(std::uint32_t slot) const override {
    return abnf::samples_of(grammar_, shortest_, slot - 1);
  }

  std::string_view slot_name(std::uint32_t slot) const override {
    return grammar_.rules[slot - 1].name;
  }

  void take_words(Case& subject, Words words, Random& random) const override {
    if (word_rules_.empty()) return;
    std::vector<abnf::TextPart> texts;
    Bytes& text = subject.input;
    abnf::derive(grammar_, plan_, subject.choices, text, {.texts = &texts});
    // From the end, so that the offsets of those still to come hold.
    std::size_t untouched = text.size();
    for (auto part = texts.rbegin(); part != texts.rend(); ++part) {
      const auto rule = word_rules_.find(part->rule.value_or(abnf::unbounded));
      if (rule == word_rules_.end() || part->end > untouched || random.one_in(4)) continue;
      const std::optional<Bytes> word = word_for(rule->second, words, random);
      if (!word || text.size() + word->size() > plan_.max_size) continue;
      text.replace(part->begin, part->end - part->begin, *word);
      untouched = part->begin;
    }
  }

 private:
  /// One that the rule matches, as it is or in quotes.
  std::optional<Bytes> word_for(abnf::NodeId rule, Words words, Random& random) const {
    constexpr int most_draws = 4;
    for (int draw = 0; draw < most_draws; ++draw) {
      const Bytes word(random.pick(words));
      std::array forms = {word, '"' + word + '"', '\'' + word + '\''};
      if (random.one_in(2)) std::swap(forms[1], forms[2]);
      for (const Bytes& form : forms) {
        if (abnf::recognise(grammar_, shortest_, form, rule).outcome == Outcome::member)
          return form;
      }
    }
    return std::nullopt;
  }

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
  std::map<abnf::RuleId, abnf::NodeId> word_rules_;
  GrammarCheck forbids_;  ///< It may allow more than is generated. Empty if it has no say.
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
