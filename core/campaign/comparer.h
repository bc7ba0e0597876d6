#pragma once

#include <span>

#include "core/execution/panel_runner.h"
#include "core/model/evidence.h"

namespace outvote {

/// Holds one member against its baseline, batch by batch, on instances of its own. Used by one
/// thread. Once `stop` is true it tries nothing again, and keeps a change as unconfirmed.
class Comparer {
 public:
  virtual ~Comparer() = default;

  virtual std::size_t member() const = 0;

  /// Gives the baseline those of `cases` that the member has just answered in `panel`, so that both
  /// builds have the same past, and compares their answers. The panel has voted on the first
  /// `voted`. Returns how many of those were compared: at least one, unless it was interrupted.
  virtual std::size_t compare(PanelRunner& panel, std::span<const Case> cases, std::size_t voted,
                              const std::atomic<bool>* stop, Evidence& out) = 0;

  /// For a vote that the baseline had no part in.
  virtual void compare(const Example& example, const std::atomic<bool>* stop, Evidence& out) = 0;

  /// Whether the baseline fails on one of these cases too, and in that way.
  virtual bool fails_too(std::span<const Case> cases, Status failure) = 0;
};

}  // namespace outvote
