#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/case.h"

namespace outvote {

class Language;

/// The choices in [begin, end) made one part of a case. Parts with one label can stand in for each
/// other, as two expressions of one type can.
struct ChoiceSpan {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t label = 0;
};

/// What a generator can say about a case. Foreign text.
struct Description {
  std::vector<std::string> rules;  ///< The rules or shapes that it uses: sorted, each once.
  std::string rendering;           ///< A readable form, such as a disassembly. May be empty.

  bool operator==(const Description&) const = default;
};

/// A function from a stream of choices to a case. Any bytes are valid choices, and a stream that
/// runs out goes on as zeros. Fewer and smaller choices should give a simpler case, since that is
/// how a case is reduced without ceasing to be valid.
///
/// Safe to use from several threads. Its own failure is an Error, never an implementation's.
class Generator {
 public:
  virtual ~Generator() = default;

  /// Fills in `input` and `steps` of each case from its `choices`, which it may cut to those that
  /// it used. It leaves `generator` alone. If `stop`, which may be null, turns true meanwhile, it
  /// may return false with the work undone.
  virtual bool generate(std::span<Case> cases, const std::atomic<bool>* stop) = 0;

  /// From the case's choices if it has a generator; otherwise from its input, as far as can be.
  virtual Description describe(const Case& /*subject*/) { return {}; }

  /// Every rule or shape that a description can name.
  virtual std::vector<std::string> rules() const { return {}; }

  /// The parts of the case that `choices` make, outer before inner. Empty if it does not know.
  virtual std::vector<ChoiceSpan> spans(BytesView /*choices*/) { return {}; }

  /// Whether `input` belongs to its language. Nothing if it cannot tell.
  virtual std::optional<bool> accepts(BytesView /*input*/) { return std::nullopt; }

  /// What it knows of any text of its own. Null if it knows its cases only by their choices.
  virtual const Language* language() const { return nullptr; }

  /// False if the choices only seed it, so that changing them gives an unrelated case.
  virtual bool steerable() const { return true; }
};

/// `Case::generator` is an index into this.
using Generators = std::vector<std::shared_ptr<Generator>>;

/// What a Generator can be as well, if it tells the rules of many cases at once much more cheaply
/// than by describing each, as one in another process does. Safe to use from several threads.
class RuleLister {
 public:
  virtual ~RuleLister() = default;

  /// For each of these cases of its own, the rules that it uses, each once.
  virtual std::vector<std::vector<std::string>> rules_of(std::span<const Case* const> cases) = 0;
};

}  // namespace outvote
