#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/model/review.h"
#include "core/store/runs.h"
#include "core/triage/triage.h"

namespace outvote {

/// A core of an earlier run, with its answers laid out for today's members.
struct EarlierCore {
  CoreRecord record;
  std::vector<Alias> aliases;  ///< The id that it stays filed under, and its former ones.
  bool closed = false;         ///< It was fixed, so there is nothing to store unless it is back.
  /// It uses a rule that the run avoids, so there is nothing to store unless it is fixed.
  bool avoided = false;
  bool has_new_parts = false;  ///< So its trigger has to be found anew.
};

/// Asks earlier cores again and stores what has become of them with a run. Its functions throw
/// TriageStopped. All that it is given must outlive it.
class Rechecker {
 public:
  Rechecker(Triage& triage, Store& store, RunId run);

  /// A core that the panel answers as before goes on as it is. Any other that still diverges is
  /// submitted to triage.
  void ask_again(const EarlierCore& core);

 private:
  Example ask_afresh(const CoreRecord& record, const MemberList& who);
  /// For a core whose owner may have fixed it.
  void ask_original(const EarlierCore& core);
  void ask_flaky(const EarlierCore& core);
  void carry(CoreRecord record, const EarlierCore& core);
  void submit(const EarlierCore& core, Example now);
  void note_answers(const EarlierCore& core, const Example& now, std::uint32_t tries);

  Triage& triage_;
  Experiments& experiments_;
  const Judge& judge_;
  Store& store_;
  RunId run_;
  std::set<std::uint64_t> asked_;  ///< The inputs whose answers are stored.
};

}  // namespace outvote
