#include "core/inputs/abnf/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote::embedded {
extern const std::string_view core_abnf;
}

namespace outvote::abnf {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 20;
constexpr std::uint32_t file_source = 0;
constexpr std::uint32_t core_source = 1;

/// `name = elements` or `name =/ elements`.
struct Definition {
  Token name;
  bool extends = false;
  std::span<const Token> elements;
};

/// No element holds an `=`, so one marks a new rule however the text is indented.
bool starts_rule(std::span<const Token> tokens) {
  return tokens.size() >= 2 && tokens[0].starts_line && tokens[0].kind == Token::Kind::name &&
         tokens[1].kind == Token::Kind::defined_as;
}

/// `tokens` must be empty or start with a rule.
std::vector<Definition> split(std::span<const Token> tokens) {
  std::vector<Definition> definitions;
  while (!tokens.empty()) {
    std::size_t end = 2;
    while (end < tokens.size() && !starts_rule(tokens.subspan(end))) ++end;
    definitions.push_back({tokens[0], tokens[1].text == "=/", tokens.subspan(2, end - 2)});
    tokens = tokens.subspan(end);
  }
  return definitions;
}

bool is_prose(const Definition& definition) {
  return definition.elements.size() == 1 && definition.elements[0].kind == Token::Kind::prose;
}

std::string_view imported_name(const Definition& prose) {
  const std::string_view text = prose.elements[0].text;
  return text.substr(1, text.find(',') - 1);
}

/// RFC 9110 imports RFC 3986's `host` as `uri-host`, since it has a `Host` of its own. So where a
/// rule's name clashes like that, each token that spells it as the import does gets the import's.
void rename_clashing_imports(std::vector<Token>& tokens) {
  const std::vector<Definition> definitions = split(tokens);
  std::map<std::string, std::set<std::string_view>> spellings;
  for (const Definition& each : definitions) {
    if (!each.extends && !is_prose(each))
      spellings[lower_case(each.name.text)].insert(each.name.text);
  }
  std::map<std::string_view, std::string_view> new_names;
  for (const Definition& each : definitions) {
    if (!is_prose(each) || spellings.contains(lower_case(each.name.text))) continue;
    const auto clash = spellings.find(lower_case(imported_name(each)));
    if (clash != spellings.end() && clash->second.size() > 1) {
      new_names.emplace(imported_name(each), each.name.text);
    }
  }
  for (Token& token : tokens) {
    if (token.kind == Token::Kind::name && new_names.contains(token.text))
      token.text = new_names[token.text];
  }
}

/// An RFC imports a rule as prose: `port = <port, see [URI], Section 3.2.3>`. That gives way to a
/// real definition of its name. If it names another rule that is defined, it stands for that one.
std::vector<Definition> with_imports_resolved(std::vector<Definition> definitions,
                                              std::deque<Token>& references) {
  std::set<std::string> real;
  for (const Definition& each : definitions) {
    if (!each.extends && !is_prose(each)) real.insert(lower_case(each.name.text));
  }
  std::erase_if(definitions, [&](const Definition& each) {
    return is_prose(each) && !each.extends && real.contains(lower_case(each.name.text));
  });
  for (Definition& each : definitions) {
    if (!is_prose(each)) continue;
    Token name = each.elements[0];
    name.kind = Token::Kind::name;
    name.text = imported_name(each);
    if (real.contains(lower_case(name.text))) each.elements = {&references.emplace_back(name), 1};
  }
  return definitions;
}

class Reader {
 public:
  Reader(const GrammarConfig& config, Overrides use) : config_(config), use_(use) {
    grammar_.encoding = config.encoding;
    grammar_.takes_empty_items = use == Overrides::ignored;
    grammar_.sources = {config.file.string(), "the core rules"};
  }

  Grammar run() {
    const std::string text = read_text_file(config_.file);
    if (text.size() > largest_file) grammar_.fail({}, "a grammar may be at most 1 MiB");
    std::vector<Token> tokens = tokenise(text);
    check_beginning(tokens);
    rename_clashing_imports(tokens);
    std::deque<Token> references;
    const std::vector<Definition> definitions = with_imports_resolved(split(tokens), references);

    // The first to define a name wins.
    if (use_ == Overrides::ignored) leave_open(definitions);
    if (use_ == Overrides::applied) {
      for (const RuleOverride& each : config_.overrides) add_override(each);
    }
    replaced_rules_ = grammar_.rules.size();
    for (const Definition& each : definitions) {
      if (!each.extends && !overridden(each)) define(each);
    }
    add_core_rules();
    for (const Definition& each : definitions) {
      if (each.extends && !overridden(each)) extend(each);
    }
    set_start(config_.start.empty() ? tokens.front().text : config_.start);
    if (use_ == Overrides::applied) check_overrides_are_used(definitions);
    return std::move(grammar_);
  }

 private:
  void check_beginning(std::span<const Token> tokens) const {
    if (tokens.empty()) grammar_.fail({}, "the grammar has no rule");
    if (starts_rule(tokens)) return;
    const Token& odd = tokens[tokens.size() > 1 && tokens[1].text == ":" ? 1 : 0];
    grammar_.fail({file_source, odd.line},
                  unexpected(odd) + "; a grammar starts with a rule (NAME = ...)");
  }

  void add_override(const RuleOverride& given) {
    const Place place = add_source(given.origin, fmt::format("the override of '{}'", given.rule));
    if (grammar_.find(given.rule)) grammar_.fail(place, "another override has the same name");
    const NodeId body = parse_elements(grammar_, tokenise(given.definition), place, std::nullopt);
    add_rule({given.rule, body, place});
  }

  NodeId add_prose() { return grammar_.add({.kind = Node::Kind::prose}); }

  /// Makes prose of each overridden rule that the file lacks, or has no one readable form of.
  void leave_open(const std::vector<Definition>& definitions) {
    for (const RuleOverride& given : config_.overrides) {
      std::size_t forms = 0;
      bool readable = true;
      for (const Definition& each : definitions) {
        if (lower_case(each.name.text) != lower_case(given.rule)) continue;
        forms += each.extends ? 0 : 1;
        try {
          parse(each, file_source);
        } catch (const Error&) {
          readable = false;
        }
      }
      const bool is_core_rule = forms == 0 && readable && is_core(given.rule);
      if (!is_core_rule && (forms != 1 || !readable)) add_rule({given.rule, add_prose()});
    }
  }

  static bool is_core(const std::string& name) {
    const std::vector<Token> tokens = tokenise(embedded::core_abnf);
    return std::ranges::any_of(split(tokens), [&](const Definition& each) {
      return lower_case(each.name.text) == lower_case(name);
    });
  }

  bool overridden(const Definition& definition) const {
    const std::optional<RuleId> rule = grammar_.find(definition.name.text);
    return rule && *rule < replaced_rules_;
  }

  void define(const Definition& definition) {
    const std::string_view name = definition.name.text;
    const auto [earlier, fresh] = defined_.try_emplace(lower_case(name), definition);
    if (fresh) return add_rule(parse(definition, file_source));
    // Many RFCs give each rule twice: in the text, and collected in an appendix.
    const Definition& first = earlier->second;
    if (std::ranges::equal(first.elements, definition.elements, {}, &Token::text, &Token::text)) {
      return;
    }
    grammar_.fail({file_source, definition.name.line},
                  fmt::format("'{}' is already defined on line {}; `=/` adds alternatives", name,
                              first.name.line));
  }

  void add_core_rules() {
    const std::vector<Token> tokens = tokenise(embedded::core_abnf);
    for (const Definition& each : split(tokens)) {
      if (!grammar_.find(each.name.text)) add_rule(parse(each, core_source));
    }
  }

  void extend(const Definition& definition) {
    Rule addition = parse(definition, file_source);
    const std::optional<RuleId> rule = grammar_.find(addition.name);
    // It extends a rule of another RFC, whose own alternatives are simply not generated.
    if (!rule && use_ == Overrides::ignored) addition.body = add_prose();
    if (!rule) return add_rule(std::move(addition));

    NodeId& body = grammar_.rules[*rule].body;
    if (grammar_.nodes[body].kind != Node::Kind::alternation) {
      body = grammar_.add(
          {.kind = Node::Kind::alternation, .place = addition.place, .children = {body}});
    }
    const Node& added = grammar_.nodes[addition.body];
    std::vector<NodeId>& alternatives = grammar_.nodes[body].children;
    if (added.kind == Node::Kind::alternation) {
      alternatives.insert(alternatives.end(), added.children.begin(), added.children.end());
    } else {
      alternatives.push_back(addition.body);
    }
  }

  void set_start(std::string_view name) {
    if (!grammar_.find(name)) {
      grammar_.fail(add_source(config_.start_origin, "`start`"),
                    fmt::format("the grammar has no rule '{}'{}", name, grammar_.suggest(name)));
    }
    grammar_.start = grammar_.add({.kind = Node::Kind::reference, .name = std::string(name)});
  }

  /// A misspelt override would otherwise do nothing, and say nothing.
  void check_overrides_are_used(const std::vector<Definition>& definitions) const {
    std::set<std::string> known;
    for (const Definition& each : definitions) known.insert(lower_case(each.name.text));
    for (const Node& node : grammar_.nodes) {
      if (node.kind == Node::Kind::reference) known.insert(lower_case(node.name));
    }
    for (const Rule& rule : std::span(grammar_.rules).first(config_.overrides.size())) {
      if (known.contains(lower_case(rule.name))) continue;
      grammar_.fail(rule.place,
                    "the grammar neither defines nor uses this rule" + grammar_.suggest(rule.name));
    }
  }

  Rule parse(const Definition& definition, std::uint32_t source) {
    const Place place{source, definition.name.line};
    const NodeId body =
        parse_elements(grammar_, definition.elements, place, definition.name.column);
    return {std::string(definition.name.text), body, place, source == core_source};
  }

  void add_rule(Rule rule) {
    grammar_.by_name[lower_case(rule.name)] = static_cast<RuleId>(grammar_.rules.size());
    grammar_.rules.push_back(std::move(rule));
  }

  Place add_source(const std::string& origin, std::string_view what) {
    grammar_.sources.push_back(
        fmt::format("{}: {}", origin.empty() ? config_.file.string() : origin, what));
    return {.source = static_cast<std::uint32_t>(grammar_.sources.size() - 1)};
  }

  const GrammarConfig& config_;
  Overrides use_;
  Grammar grammar_;
  std::size_t replaced_rules_ = 0;  ///< So many of the first rules are not as the file has them.
  std::map<std::string, Definition> defined_;
};

}  // namespace

Grammar read_grammar(const GrammarConfig& config, Overrides use) {
  return Reader(config, use).run();
}

}  // namespace outvote::abnf
