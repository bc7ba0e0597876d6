#include "core/reduce/view.h"

#include <algorithm>

namespace outvote {
namespace {

Bytes edited(BytesView text, const Edit& edit) {
  Bytes result(text.substr(0, edit.begin));
  return result.append(edit.with).append(text.substr(edit.end));
}

}  // namespace

View View::of_step(Problem& problem, std::size_t step) {
  return {problem, step, nullptr};
}

View View::of_choices(Problem& problem, Generator& generator) {
  return {problem, 0, &generator};
}

std::size_t View::name_size() const {
  const StepView step = problem_.best().step(step_);
  return step.verb == Verb::call ? step.payload.find(' ') + 1 : 0;
}

BytesView View::text() const {
  if (generator_ != nullptr) return problem_.best().choices;
  return problem_.best().step(step_).payload.substr(name_size());
}

std::vector<Case> View::build(std::vector<Bytes> texts) const {
  const Case& best = problem_.best();
  std::vector<Case> cases;
  for (Bytes& text : texts) {
    if (generator_ != nullptr) {
      cases.push_back({.generator = best.generator, .choices = std::move(text)});
    } else if (best.is_sequence()) {
      std::vector<Step> steps = best.steps;
      steps[step_].payload.replace(name_size(), Bytes::npos, text);
      cases.push_back(Case::sequence(std::move(steps)));
    } else {
      cases.push_back(Case::of(std::move(text)));
    }
  }
  if (generator_ != nullptr) generator_->generate(cases, nullptr);
  return cases;
}

void View::sweep(const std::function<Edits(BytesView)>& edits_of, bool restart) const {
  if (problem_.spent()) return;
  Edits edits = edits_of(text());
  for (std::size_t next = 0; next < edits.size() && !problem_.spent();) {
    const std::size_t end = std::min(edits.size(), next + problem_.width());
    std::vector<Bytes> texts;
    for (std::size_t i = next; i < end; ++i) texts.push_back(edited(text(), edits[i]));
    if (const std::optional<std::size_t> hit = problem_.attempt(build(std::move(texts)))) {
      next = restart ? 0 : next + *hit;
      edits = edits_of(text());
    } else {
      next = end;
    }
  }
}

}  // namespace outvote
