#pragma once

#include "core/inputs/shapes/tree_syntax.h"
#include "core/model/language.h"

namespace outvote::shapes {

/// Offers the trees of a shapes file to reduction. Whatever it gives is well typed, and has its
/// names in scope. `syntax` must outlive it.
class ShapesLanguage final : public Language {
 public:
  explicit ShapesLanguage(const TreeSyntax& syntax) : syntax_(syntax) {}

  std::optional<std::vector<TreeNode>> nodes_of(BytesView text) const override;
  std::optional<Bytes> spelled(Bytes text) const override;
  std::vector<Bytes> stand_ins(std::uint32_t slot) const override;
  std::string_view slot_name(std::uint32_t slot) const override;
  bool fits(std::uint32_t kind, std::uint32_t slot) const override;
  bool typed() const override { return true; }
  std::vector<Bytes> innermost(BytesView text) const override;
  std::vector<std::vector<Rewrite>> rewrites(BytesView text) const override;

 private:
  const TreeSyntax& syntax_;
};

}  // namespace outvote::shapes
