#pragma once

#include <deque>
#include <functional>
#include <span>

#include "core/model/generator.h"
#include "core/model/language.h"

namespace outvote {

/// What a panel knows of the form of its cases.
struct CaseForms {
  Generators generators;
  /// Whether a case has the form that the panel promises, such as valid UTF-8. No edit takes that
  /// from a case. May be empty.
  std::function<bool(const Case&)> has_form;
  bool seals_steps = false;  ///< A step of a sequence can be dropped, but not changed.
};

/// Puts `with` in the place of the bytes in [begin, end) of one branch.
struct Splice {
  std::size_t branch = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
  BytesView with;
  bool drops_step = false;  ///< In place of all that: the branch, which is a step, goes.
};

/// Splices that are made together. Those of one branch are in order, and do not overlap.
using Edit = std::vector<Splice>;
using Edits = std::vector<Edit>;

/// Any case, as the one kind of tree that reduction, generalising and patterns work on.
///
/// The root has a branch for each text that the case is made of: the whole input, each named part,
/// the argument of each step, or the choices that a generator made it from. Below a branch are its
/// nodes. Shapes, a grammar or a generator's spans supply them, and in other text they are lines
/// and what stands in brackets. So `$.a[0]` on `{"a":[1]}` has two branches, and `[1]` is a node of
/// the second.
///
/// For one thread. `forms` must outlive it.
class InputTree {
 public:
  enum class Bounds : std::uint8_t {
    grammar,  ///< A text that is in a grammar stays in it.
    open,     ///< It may leave. Shapes and generators still make only their own cases.
  };

  struct Branch {
    std::string name;  ///< Of its part, or the verb or call of its step. Else empty.
    Bytes text;
    Generator* maker = nullptr;      ///< If the text is choices: whose.
    std::span<const Bytes> samples;  ///< Of a part: a few unlike texts, the plainest first.
  };

  InputTree(Case subject, const CaseForms& forms, Bounds bounds = Bounds::grammar);

  const Case& subject() const { return subject_; }
  const std::vector<Branch>& branches() const { return branches_; }
  const Bytes& text(std::size_t branch) const { return branches_[branch].text; }
  bool has_steps() const { return form_ == Form::steps; }
  /// If so, its branches have no text.
  bool is_sealed() const { return has_steps() && forms_->seals_steps; }

  /// The one that the branch's text is in. May be null.
  const Language* language(std::size_t branch) const;
  bool is_typed(std::size_t branch) const;
  /// Whether any of its bytes may be changed.
  bool is_free_text(std::size_t branch) const {
    return !branches_[branch].maker && !is_typed(branch);
  }

  /// Whether some branch is no free text.
  bool is_typed() const;

  /// Whether it is the first of its samples, which is as far as a part is reduced.
  bool is_plainest(std::size_t branch) const {
    return !branches_[branch].samples.empty() && text(branch) == branches_[branch].samples.front();
  }

  /// Each before those within it.
  const std::vector<TreeNode>& nodes(std::size_t branch) const;

  /// For a branch of choices: the rules that the generator says it uses, sorted.
  const std::vector<std::string>& rules(std::size_t branch) const;

  /// Keeps a text for as long as the tree lives, for a splice to point to.
  BytesView hold(Bytes text) const { return held_.emplace_back(std::move(text)); }

  /// The edit that gives a branch another text.
  Edit replacing(std::size_t branch, Bytes with) const {
    return {{branch, 0, text(branch).size(), hold(std::move(with))}};
  }

  /// The case after each edit. Nothing where that has left its language or lost its form.
  std::vector<std::optional<Case>> edited(std::span<const Edit> edits) const;

 private:
  enum class Form : std::uint8_t { whole, parts, steps };

  /// What is found out about a branch when it is first needed, since parsing is slow.
  struct Analysis {
    const Generators* generators = nullptr;
    Case source;  ///< The branch as a case of its own.
    std::optional<const Language*> language;
    std::vector<TreeNode> language_nodes;
    std::optional<std::vector<TreeNode>> nodes;
    std::optional<std::vector<std::string>> rules;
  };

  void add_branch(std::string name, Case source, const Generators& generators);
  /// Makes the splices of one branch in `source`. False if that leaves its language.
  bool splice_into(Case& source, std::span<const Splice> splices) const;
  /// A step that was dropped has no source.
  Case assembled(const std::vector<std::optional<Case>>& sources) const;

  Case subject_;
  const CaseForms* forms_;
  Bounds bounds_;
  Form form_ = Form::whole;
  std::vector<Branch> branches_;
  mutable std::vector<Analysis> analyses_;  ///< By branch.
  mutable std::deque<Bytes> held_;
};

}  // namespace outvote
