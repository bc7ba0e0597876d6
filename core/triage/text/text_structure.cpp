#include "core/triage/text/text_structure.h"

#include "core/model/error.h"
#include "core/reduce/reduce.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

constexpr std::size_t most_cuts = 96;
constexpr std::size_t most_stretches = 16;
/// Up to this size, every run of bytes is a cut.
constexpr std::size_t largest_for_runs = 8;

class TextStructure final : public Structure {
 public:
  explicit TextStructure(const Case& subject) : subject_(subject) {
    for (const unsigned char byte : subject.input) bytes_[byte] = true;
  }

  Match match(const Pattern& pattern) const override {
    const auto* text = std::get_if<TextPattern>(&pattern.form);
    return text != nullptr && text->could_match(bytes_) ? text->match(subject_.input) : Match::none;
  }

  std::vector<Case> healed(const Pattern& pattern) const override {
    const auto* text = std::get_if<TextPattern>(&pattern.form);
    return text != nullptr ? cases_of(text->healed(subject_.input)) : std::vector<Case>();
  }

  Reduction reduce(Probe& probe) const override {
    return probe.experiments().reduce(
        subject_, probe.test(), {.out_of_time = [&] { return probe.spent(); }, .simplify = false});
  }

  Generalisation generalise(Probe& probe) const override {
    return generalise_text(probe, subject_);
  }

  std::vector<Case> cuts(Probe& /*probe*/) const override {
    if (subject_.is_sequence()) return without_each_step();
    const Bytes& text = subject_.input;
    std::vector<Bytes> texts;
    for (std::size_t size = 1; text.size() <= largest_for_runs && size + 1 < text.size(); ++size) {
      for (std::size_t at = 0; at + size <= text.size(); ++at)
        texts.push_back(text.substr(at, size));
    }
    // Single tokens would not reach across a long text.
    for (std::size_t parts = 2; text.size() > most_cuts && parts <= most_stretches; parts *= 2) {
      const std::size_t size = (text.size() + parts - 1) / parts;
      for (std::size_t at = 0; at < text.size(); at += size)
        texts.push_back(Bytes(text).erase(at, size));
    }
    for (const Range token : tokens_of(text)) {
      if (texts.size() >= most_cuts) break;
      texts.push_back(Bytes(text).erase(token.begin, token.size()));
    }
    for (std::size_t at = 0; at < text.size() && texts.size() < most_cuts; ++at) {
      texts.push_back(Bytes(text).erase(at, 1));
    }
    return cases_of(std::move(texts));
  }

 private:
  std::vector<Case> without_each_step() const {
    std::vector<Case> cases;
    for (std::size_t step = set_up_call(subject_) ? 1 : 0;
         subject_.steps.size() > 1 && step < std::min(subject_.steps.size(), most_cuts); ++step) {
      std::vector<Step> steps = subject_.steps;
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(step));
      cases.push_back(Case::sequence(std::move(steps)));
    }
    return cases;
  }

  std::vector<Case> cases_of(std::vector<Bytes> texts) const {
    std::vector<Case> cases;
    for (Bytes& text : texts) {
      std::optional<Case> made = case_like(subject_, std::move(text));
      if (made && std::ranges::count(cases, *made) == 0) cases.push_back(std::move(*made));
    }
    return cases;
  }

  const Case& subject_;
  ByteSet bytes_;  ///< Those in its input.
};

}  // namespace

std::unique_ptr<Structure> make_text_structure(const Case& subject) {
  return std::make_unique<TextStructure>(subject);
}

std::optional<Case> case_like(const Case& like, Bytes text) {
  if (!like.is_sequence()) return Case::of(std::move(text));
  try {
    Case made = Case::parse(std::move(text));
    if (made.is_sequence() && keeps_set_up(like, made)) return made;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace outvote
