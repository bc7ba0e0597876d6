#pragma once

#include "core/triage/probe.h"

namespace outvote {

/// A longer text has too many edits to try.
inline constexpr std::size_t longest_repaired = 96;

/// Putting `with` in place of `count` bytes at `at`.
struct ByteEdit {
  std::size_t at = 0;
  std::size_t count = 0;
  Bytes with;

  Bytes applied_to(BytesView text) const { return Bytes(text).replace(at, count, with); }
};

/// The edits of one byte after which the pair agrees on a text.
struct Repairs {
  std::vector<ByteEdit> edits;  ///< The best first.
  /// None makes both accept it, so these only break it, which says little about the fault.
  bool by_refusal = false;
  /// The bytes that the edits touch. For insertions it is empty.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The probe's result for each text, read as a case of the same kind as `like`.
std::vector<Probe::Result> run_texts(Probe& probe, const Case& like,
                                     const std::vector<Bytes>& texts);

Repairs find_repairs(Probe& probe, const Case& core);

/// Makes what stands around the repaired bytes as plain as it can be while the same repair still
/// works. So `[1,"x",]` comes to `[0,]`, and cannot slide to a fault that needs another repair.
Bytes simplify_context(Probe& probe, const Bytes& text, const Repairs& repairs,
                       const Probe::Filter& admits);

}  // namespace outvote
