#include "core/reduce/input_tree.h"

#include <algorithm>
#include <map>

#include "core/inputs/parts/language.h"
#include "core/model/error.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

/// Above this, listing the nodes after every edit would cost more than trying them.
constexpr std::size_t largest_with_nodes = 256 << 10;

/// The length of a call's name and its space, which are never edited.
std::size_t name_size(StepView step) {
  if (step.verb != Verb::call) return 0;
  return std::min(step.payload.find(' '), step.payload.size() - 1) + 1;
}

/// The whole, its lines, and each pair of brackets with its inside and its items.
void add_text_nodes(BytesView text, std::vector<TreeNode>& nodes) {
  std::uint32_t list = 1U << 31U;  // No language numbers its own lists so high.
  const auto add = [&](Range range, std::optional<std::uint32_t> of = std::nullopt) {
    nodes.push_back({.begin = range.begin, .end = range.end, .list = of});
  };
  add({0, text.size()});
  for (const Range line : lines_of(text)) add(line, list);
  for (const Brackets& block : blocks_of(text)) {
    ++list;
    add(block.whole);
    if (block.items.size() != 1) add(block.inside());
    for (const Range item : block.items) add(item, list);
    if (block.parts.size() > block.items.size()) std::ranges::for_each(block.parts, add);
  }
}

BytesView indentation_at(BytesView text, std::size_t at) {
  const BytesView line = text.substr(text.substr(0, at).rfind('\n') + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

/// A splice's text, with its later lines indented for the place that it goes to.
Bytes reindented(BytesView text, const Splice& splice) {
  const bool is_moved =
      splice.with.data() >= text.data() && splice.with.data() < text.data() + text.size();
  const BytesView from = is_moved ? indentation_at(text, splice.with.data() - text.data()) : "";
  Bytes result;
  for (const Range range : lines_of(splice.with)) {
    BytesView line = range.in(splice.with);
    if (range.begin > 0 && line.starts_with(from)) {
      line.remove_prefix(from.size());
      result += indentation_at(text, splice.begin);
    }
    result += line;
  }
  return result;
}

}  // namespace

InputTree::InputTree(Case subject, const CaseForms& forms, Bounds bounds)
    : subject_(std::move(subject)), forms_(&forms), bounds_(bounds) {
  const PartsLanguage* parts = PartsLanguage::among(forms.generators);
  if (auto sources = parts != nullptr ? parts->split(subject_) : std::nullopt) {
    form_ = Form::parts;
    for (const PartLanguage& part : parts->parts()) {
      add_branch(part.name, std::move((*sources)[branches_.size()]), part.generators);
      branches_.back().samples = part.samples;
    }
    return;
  }
  add_branch("", subject_, forms.generators);
  if (!subject_.is_sequence() || !is_free_text(0)) return;
  form_ = Form::steps;
  branches_.clear();
  analyses_.clear();
  static const Generators none;
  for (std::size_t index = 0; index < subject_.step_count(); ++index) {
    const StepView step = subject_.step(index);
    const BytesView call = step.payload.substr(0, name_size(step));
    add_branch(Bytes(to_string(step.verb)).append(" ").append(call),
               Case::of(is_sealed() ? "" : Bytes(step.payload.substr(call.size()))), none);
  }
}

void InputTree::add_branch(std::string name, Case source, const Generators& generators) {
  const bool generated = source.generator && *source.generator < generators.size();
  Generator* maker = generated ? generators[*source.generator].get() : nullptr;
  // A language says more of the text than the choices do, which may lack another part's words.
  if (maker != nullptr && maker->language() != nullptr) maker = nullptr;
  if (maker == nullptr) source = {.input = std::move(source.input)};
  branches_.push_back({std::move(name), maker != nullptr ? source.choices : source.input, maker});
  analyses_.push_back({&generators, std::move(source)});
}

const Language* InputTree::language(std::size_t branch) const {
  Analysis& analysis = analyses_[branch];
  if (analysis.language) return *analysis.language;
  for (const std::shared_ptr<Generator>& generator : *analysis.generators) {
    const Language* language = branches_[branch].maker ? nullptr : generator->language();
    auto nodes = language != nullptr ? language->nodes_of(text(branch)) : std::nullopt;
    if (!nodes) continue;
    analysis.language_nodes = std::move(*nodes);
    return analysis.language.emplace(language);
  }
  return analysis.language.emplace(nullptr);
}

bool InputTree::is_typed() const {
  for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
    if (!is_free_text(branch)) return true;
  }
  return false;
}

bool InputTree::is_typed(std::size_t branch) const {
  const auto has_types = [](const std::shared_ptr<Generator>& generator) {
    return generator->language() != nullptr && generator->language()->typed();
  };
  return std::ranges::any_of(*analyses_[branch].generators, has_types) &&
         language(branch) != nullptr && language(branch)->typed();
}

const std::vector<TreeNode>& InputTree::nodes(std::size_t branch) const {
  Analysis& analysis = analyses_[branch];
  if (analysis.nodes) return *analysis.nodes;
  std::vector<TreeNode>& nodes = analysis.nodes.emplace();
  const Bytes& own = text(branch);
  if (own.size() > largest_with_nodes) return nodes;
  if (language(branch) != nullptr) nodes = std::move(analysis.language_nodes);
  if (is_typed(branch)) return nodes;
  if (Generator* maker = branches_[branch].maker) {
    // A generator reads zeros past the end of its choices, so a span may reach beyond them.
    for (const auto [begin, end, label] : maker->spans(own)) {
      if (begin >= std::min<std::size_t>(end, own.size())) continue;
      nodes.push_back({begin, std::min<std::size_t>(end, own.size()), label, label, nodes.size()});
    }
  } else {
    add_text_nodes(own, nodes);
  }
  std::ranges::stable_sort(nodes, {},
                           [](const TreeNode& node) { return std::pair(node.begin, ~node.end); });
  return nodes;
}

const std::vector<std::string>& InputTree::rules(std::size_t branch) const {
  Analysis& analysis = analyses_[branch];
  Generator* maker = branches_[branch].maker;
  if (!analysis.rules)
    analysis.rules = (maker ? maker->describe(analysis.source) : Description()).rules;
  return *analysis.rules;
}

bool InputTree::splice_into(Case& source, std::span<const Splice> splices) const {
  if (is_sealed()) return false;
  const std::size_t branch = splices.front().branch;
  const Bytes& before = text(branch);
  const bool typed = is_typed(branch);
  Bytes after;
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    after.append(before, copied, splice.begin - copied);
    after += typed ? reindented(before, splice) : Bytes(splice.with);
    copied = splice.end;
  }
  after.append(before, copied);
  if (const Generator* maker = branches_[branch].maker) {
    source = {.generator = source.generator, .choices = std::move(after)};
    return maker->steerable();
  }
  const std::span<const Bytes> samples = branches_[branch].samples;
  const bool is_bound = (typed || (bounds_ == Bounds::grammar && language(branch) != nullptr)) &&
                        std::ranges::count(samples, after) == 0;
  std::optional<Bytes> spelled = is_bound ? language(branch)->spelled(std::move(after)) : after;
  if (!spelled) return false;
  source = typed && form_ == Form::whole ? Case::parse(std::move(*spelled))
                                         : Case::of(std::move(*spelled));
  return true;
}

Case InputTree::assembled(const std::vector<std::optional<Case>>& sources) const {
  std::vector<Case> parts;
  std::vector<Step> steps;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const std::optional<Case>& source = sources[index];
    if (!source) continue;
    if (form_ == Form::whole) return *source;
    if (form_ == Form::parts) {
      parts.push_back(*source);
      continue;
    }
    Step& step = steps.emplace_back(subject_.steps[index]);
    if (!is_sealed())
      step.payload.replace(name_size(subject_.step(index)), Bytes::npos, source->input);
  }
  return form_ == Form::parts ? PartsLanguage::among(forms_->generators)->join(parts)
                              : Case::sequence(std::move(steps));
}

std::vector<std::optional<Case>> InputTree::edited(std::span<const Edit> edits) const {
  std::vector<std::vector<std::optional<Case>>> drafts;  // By edit and branch. Empty if it fails.
  for (const Edit& edit : edits) {
    auto& sources = drafts.emplace_back();
    for (const Analysis& analysis : analyses_) sources.emplace_back(analysis.source);
    for (auto first = edit.begin(), end = first; first != edit.end(); first = end) {
      while (end != edit.end() && end->branch == first->branch) ++end;
      std::optional<Case>& source = sources[first->branch];
      if (first->drops_step) source.reset();
      if (!source || splice_into(*source, {first, end})) continue;
      sources.clear();
      break;
    }
  }

  // An attached generator is a process, so it gets all its cases at once.
  for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
    Generator* maker = branches_[branch].maker;
    if (maker == nullptr) continue;
    std::vector<Case> made;
    for (const auto& sources : drafts) {
      if (!sources.empty()) made.push_back(sources[branch].value_or(Case()));
    }
    if (!made.empty()) maker->generate(made, nullptr);
    auto next = made.begin();
    for (auto& sources : drafts) {
      if (!sources.empty()) sources[branch] = std::move(*next++);
    }
  }

  const bool keeps_form = forms_->has_form && forms_->has_form(subject_);
  std::vector<std::optional<Case>> cases;
  for (const auto& sources : drafts) {
    std::optional<Case>& made = cases.emplace_back();
    if (!sources.empty()) made = assembled(sources);
    if (made && keeps_form && !forms_->has_form(*made)) made.reset();
  }
  return cases;
}

}  // namespace outvote
