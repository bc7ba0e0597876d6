#pragma once

#include <cstdint>
#include <vector>

#include "core/inputs/shapes/grammar.h"

namespace outvote::shapes {

struct Name {
  std::size_t kind = 0;
  std::uint32_t number = 0;  ///< Unique in its case.
  /// From the choices. Uses find a name by its tag and not by its position, so they keep their
  /// meaning when another declaration is deleted.
  std::uint8_t tag = 0;
};

/// The names and contexts that hold at one point of a case. For one thread.
class Scope {
 public:
  Conditions conditions() const { return contexts_ | kinds_; }

  void declare(const Name& name);

  /// One of the visible names of `kind`, of which there must be some. 0 gives the oldest.
  const Name& pick(std::size_t kind, std::uint8_t choice) const;

  bool sees(const Name& name) const;

  std::size_t size() const { return entries_.size(); }
  /// Ends the names that were declared since `size()` gave `size`.
  void cut(std::size_t size);

  /// What `leave` needs to undo an `enter`.
  struct Entered {
    Conditions contexts = 0;
    Conditions hidden = 0;
    std::size_t size = 0;
  };
  Entered enter(const Hole& hole);
  void leave(const Entered& entered);

 private:
  struct Entry {
    Name name;
    int hidden_by = 0;  ///< How many open holes hide it.
  };

  void hide(const Entered& entered, int change);
  void find_kinds();

  std::vector<Entry> entries_;
  Conditions contexts_ = 0;
  Conditions kinds_ = 0;
};

}  // namespace outvote::shapes
