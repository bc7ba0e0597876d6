#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/model/review.h"
#include "core/store/runs.h"
#include "core/triage/examine.h"

namespace outvote {

/// A core of an earlier run, with its answers laid out for today's members.
struct EarlierCore {
  CoreRecord record;
  std::string finding;  ///< The id that it stays filed under.
  bool closed = false;  ///< It was fixed, so there is nothing to store unless it is back.
  /// It uses a rule that the run avoids, so there is nothing to store unless it is fixed.
  bool avoided = false;
};

/// Asks earlier cores again and stores what has become of them with a run. Its functions throw
/// TriageStopped. All that it is given must outlive it.
class Rechecker {
 public:
  Rechecker(Experiments& experiments, Store& store, RunId run);

  /// The quick step. Returns today's answers if they call for `examine_anew`.
  std::optional<Example> ask_again(const EarlierCore& core);

  /// Returns whether it came to an end.
  bool examine_anew(const EarlierCore& core, const Example& now);

  Catalog& catalog() { return catalog_; }
  /// Stores the cores that the catalog has gained.
  void save_news();

 private:
  Example ask_afresh(const CoreRecord& record, const MemberList& who);
  std::optional<Example> ask_flaky(const EarlierCore& core);
  void carry(CoreRecord record, const std::string& finding);
  void note_answers(const EarlierCore& core, const Example& now, std::uint32_t tries);
  bool goes_on_in(const KnownCore& found, const CoreRecord& earlier, const Example& now) const;

  Experiments& experiments_;
  const Judge& judge_;
  Store& store_;
  RunId run_;
  Catalog catalog_;
  std::set<std::string> stored_;   ///< The ids of the run's cores.
  std::set<std::uint64_t> asked_;  ///< The inputs whose answers are stored apart from those.
};

}  // namespace outvote
