#pragma once

#include <map>
#include <mutex>
#include <string>

#include "core/store/runs.h"
#include "core/triage/experiments.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// Watches a campaign for what no vote shows: an input that everybody accepts, though the grammar
/// or a ruling on a class says to refuse it. All that it is given must outlive it.
class AcceptanceWatch {
 public:
  AcceptanceWatch(const LivePanel& live, const Spec& spec);

  /// Whether the spec says of any class of inputs that it must be refused.
  bool is_needed() const;

  /// Safe to call from several threads.
  void observe(const Case& subject, const Signature& signature);

  /// Reduces the shortest input of each kind, and stores it with `run` so that it is a finding.
  void store_findings(const TriageSettings& settings, Store& store, RunId run) const;

 private:
  /// What is wrong with an input.
  struct Fault {
    std::string kind;  ///< The ruling's id, or the kind of byte at which it leaves the grammar.
    Bytes valid_part;  ///< What comes before that byte.
  };

  std::optional<Fault> fault_of(const Case& subject) const;
  Case reduce(Experiments& experiments, const Case& subject, const std::string& kind) const;

  const LivePanel& live_;
  const Spec& spec_;
  const Rulebook rulebook_;
  std::mutex mutex_;
  std::map<std::string, Case> shortest_;  ///< By kind.
};

}  // namespace outvote
