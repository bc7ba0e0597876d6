#include "oracle/spec/spec.h"

#include <fmt/core.h>

#include <mutex>

#include "core/inputs/parts/language.h"
#include "core/model/case_parts.h"
#include "core/model/error.h"
#include "oracle/inputs/generators.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/rulings_file.h"
#include "oracle/vectors/layouts.h"
#include "oracle/vectors/vector_word.h"
#include "voting/judge.h"

namespace outvote {

struct Spec::Languages {
  std::once_flag generators_loaded;
  Generators generators;
  std::once_flag check_loaded;
  std::map<std::string, GrammarCheck> checks;  ///< By part; under no name for a whole input.
};

Spec::Spec(const PanelConfig& panel)
    : panel_(panel),
      rulings_(load_rulings(panel)),
      vectors_(load_vectors_of_panel()),
      partial_(panel.vectors.partial),
      languages_(std::make_unique<Languages>()) {}

Spec::Spec(const PanelConfig& panel, std::shared_ptr<const VectorSuite> vectors, bool partial)
    : panel_(panel),
      rulings_(load_rulings(panel)),
      vectors_(std::move(vectors)),
      partial_(partial),
      languages_(std::make_unique<Languages>()) {}

Spec::~Spec() = default;

void Spec::add(const FiledRuling& ruling) {
  std::erase_if(rulings_, [&](const FiledRuling& other) { return same_scope(other, ruling); });
  rulings_.push_back(ruling);
}

/// A suite is often fetched apart from the panel, and most commands can do without it.
std::shared_ptr<const VectorSuite> Spec::load_vectors_of_panel() {
  for (const std::filesystem::path& path : panel_.vectors.paths) {
    if (std::error_code ignored; std::filesystem::exists(path, ignored)) continue;
    vector_trouble_ =
        fmt::format("the panel's test vectors have no say, since {} is missing", path.string());
    return std::make_shared<const VectorSuite>();
  }
  return load_vectors(panel_.vectors).vectors;
}

const Generators& Spec::languages() const {
  std::call_once(languages_->generators_loaded,
                 [this] { languages_->generators = load_languages(panel_); });
  return languages_->generators;
}

std::vector<std::string> Spec::rules_of(const Case& subject) const {
  return describe_case(languages(), subject).rules;
}

std::optional<Spec::GrammarFault> Spec::grammar_fault(const Case& subject) const {
  if (subject.is_sequence()) return std::nullopt;
  std::map<std::string, GrammarCheck>& checks = languages_->checks;
  std::call_once(languages_->check_loaded, [&] {
    if (!panel_.inputs.grammar.empty()) checks[""] = load_grammar_check(panel_.inputs);
    for (const PartConfig& part : panel_.inputs.parts) {
      if (!part.inputs.grammar.empty()) checks[part.name] = load_grammar_check(part.inputs);
    }
  });
  if (checks.empty()) return std::nullopt;
  for (CasePart& part : split_parts(subject.input).value_or(CaseParts{{"", subject.input}})) {
    const auto check = checks.find(part.name);
    if (check == checks.end()) continue;
    if (const auto offset = check->second(part.text))
      return GrammarFault{std::move(part.text), *offset};
  }
  return std::nullopt;
}

std::unique_ptr<Judge> Spec::judge_for(const std::vector<Member>& members,
                                       const std::vector<std::string>& left_out) const {
  return make_judge(members, panel_.compare, vote_policy(panel_, members, left_out));
}

Rulebook Spec::rulebook(const Judge& judge, const std::vector<Member>& members,
                        std::vector<FiledRuling> rulings) const {
  SpecWord word{.grammar = panel_.grammar_role};
  word.forbids = [this](const Case& subject) { return grammar_fault(subject).has_value(); };
  word.rules_of = [this](const Case& subject) { return rules_of(subject); };
  if (!vectors().empty()) {
    // It takes a majority to cast doubt on a vector, so here the reference has one vote.
    const std::shared_ptr<const Judge> plain =
        make_judge(members, panel_.compare, {panel_.majority});
    word.vector_on = [this, plain](const Example& one) {
      return word_of(*vectors_, partial_, one, *plain);
    };
  }
  return {std::move(rulings), judge, members, std::move(word)};
}

TriageSettings Spec::triage_settings(const Judge& judge, const std::vector<Member>& members) const {
  TriageSettings settings = outvote::triage_settings(panel_);
  settings.classes_of = std::bind_front(&Rulebook::classes_of,
                                        std::make_shared<const Rulebook>(rulebook(judge, members)));
  return settings;
}

}  // namespace outvote
