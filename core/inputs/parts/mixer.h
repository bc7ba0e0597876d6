#pragma once

#include "core/inputs/inputs.h"
#include "core/inputs/parts/language.h"

namespace outvote {

/// Makes cases that have parts, each part from its own sources. Threads may share it.
class PartMixer {
 public:
  struct Ingredient {
    Inputs inputs;
    std::optional<std::size_t> words_from;  ///< Another part, which itself draws on none.
  };

  /// `ingredients` has one for each part of `language`.
  PartMixer(std::shared_ptr<PartsLanguage> language, std::vector<Ingredient> ingredients);

  const std::shared_ptr<PartsLanguage>& language() const { return language_; }
  /// Changes whenever its cases would.
  std::uint64_t digest() const;
  /// Whether any part has more to give than what the panel's whole cases hold.
  bool has_sources() const;

  Case fresh(Random& random, const Omissions& omissions) const;
  /// `parent` with one part changed: varied, made afresh, or taken from `donor`.
  Case vary(const Case& parent, const Case& donor, Random& random,
            const Omissions& omissions) const;

 private:
  std::vector<BytesView> words_for(std::size_t part, const std::vector<Case>& parts) const;

  std::shared_ptr<PartsLanguage> language_;
  std::vector<Ingredient> ingredients_;
};

}  // namespace outvote
