#pragma once

// core/inputs/parts is for panels whose cases have several named texts, each with its own sources.
//
// A JSONPath case has the query `$.a` and the document `{"a":1}`. The query may come from a
// grammar, and the document from mutating a corpus. The query may also take its words from the
// document, so that it names a key that is there (core/inputs/words.h). The two are joined into one
// string of bytes (core/model/case_parts.h), which is stored and sent like any other input.
// - This header splits such a case into a case for each part, joins them again, and describes them.
// - mixer.h makes a fresh case, or varies one part of a parent.

#include "core/inputs/config.h"
#include "core/model/generator.h"

namespace outvote {

/// All that is known of one part's texts.
struct PartLanguage {
  std::string name;
  TextForm form = TextForm::bytes;
  Generators generators;
  /// A few unlike texts, the plainest first. A fault that shows with each does not need this part.
  std::vector<Bytes> samples;
};

/// The language of a panel whose cases have parts, and the one generator that such a panel has. It
/// names a rule after its part, as in "query:number".
///
/// It makes no case itself: a PartMixer does. Such a case has no generator, and its `choices` hold
/// those of each part that was generated.
class PartsLanguage final : public Generator, public RuleLister {
 public:
  explicit PartsLanguage(std::vector<PartLanguage> parts) : parts_(std::move(parts)) {}

  /// Null unless `generators` are those of a panel with parts.
  static const PartsLanguage* among(const Generators& generators);

  const std::vector<PartLanguage>& parts() const { return parts_; }

  /// A case for each part, whose generator is an index into the part's own. Nothing unless
  /// `subject` has just these parts.
  std::optional<std::vector<Case>> split(const Case& subject) const;
  Case join(std::span<const Case> parts) const;

  bool generate(std::span<Case> cases, const std::atomic<bool>* /*stop*/) override {
    return cases.empty();
  }
  bool steerable() const override { return false; }
  Description describe(const Case& subject) override;
  std::vector<std::string> rules() const override;
  std::optional<bool> accepts(BytesView input) override;
  std::vector<std::vector<std::string>> rules_of(std::span<const Case* const> cases) override;

 private:
  std::vector<PartLanguage> parts_;
};

/// By the generator that made it, or else the first that can say anything.
Description describe_case(const Generators& generators, const Case& subject);

}  // namespace outvote
