#pragma once

#include <mutex>

#include "core/findings/pattern.h"
#include "core/triage/experiments.h"

namespace outvote {

/// A core, in the form in which other cases are held against it.
struct KnownCore {
  CoreRecord record;
  Signature signature;  ///< Without those that are set aside.
  Verdict verdict;      ///< On that.
  Pattern pattern;

  const std::string& id() const { return record.id; }

  /// Whether that is its input, or the one that it is a half-reduced form of.
  bool is_of(const Case& subject) const {
    return record.smallest.subject.input == subject.input ||
           (!record.minimal && record.original.subject.input == subject.input);
  }

  /// Whether it is that member's fault.
  bool blames(std::size_t member) const {
    return record.owner ? record.owner == member : verdict.blames(member);
  }
};

/// A run keeps no more cores than this, nor symptoms, nor reasons for refusals.
inline constexpr std::size_t most_kinds_kept = 20'000;

using CoreRef = std::shared_ptr<const KnownCore>;
using Cores = std::vector<CoreRef>;

/// The cores of one run. Safe to use from several threads. `panel` must outlive it.
class Catalog {
 public:
  explicit Catalog(const TriagePanel& panel);

  /// Takes in what the run has stored. Cores of earlier store formats have no pattern, so nothing
  /// could be traced to them.
  void load(std::vector<CoreRecord> stored, const Refusals& refusals);

  /// As they are now.
  std::shared_ptr<const Cores> cores() const;
  std::shared_ptr<const Reasons> reasons() const;
  CoreRef find(const std::string& id) const;
  /// About how many findings they make. Only scoring joins findings through a later core.
  std::size_t findings() const;

  void count_refusals(const Refusals& more);

  struct Admission {
    CoreRef core;  ///< Null if the run has too many.
    bool is_new = false;
    bool is_new_finding = false;
  };

  /// Adds the core unless there is one with its id. If its finding has too many, it gives that
  /// finding's first, unless it `runs_other_code`. Others may use an unconfirmed core, but it is
  /// not saved.
  Admission admit(CoreRecord record, bool runs_other_code = false);

  /// For one that was unconfirmed.
  void confirm(CoreRecord record);
  void retract(const std::string& id);

  void add_alias(Alias alias);
  void add_notice(std::string sentence);

  struct News {
    std::vector<CoreRecord> cores;
    std::set<Alias> aliases;
    std::set<std::string> notices;
    Refusals refusals;
  };

  /// What has not been taken before.
  News take_news();

 private:
  CoreRef make_core(CoreRecord record) const;
  /// What it would share with the other cores of its finding.
  std::vector<std::string> keys_of(const KnownCore& core) const;
  Admission add(const CoreRef& core, std::size_t most_in_finding);

  const TriagePanel& panel_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Cores> cores_ = std::make_shared<Cores>();
  std::map<std::string, CoreRef> by_id_;
  std::map<std::string, std::string> head_by_key_;
  std::map<std::string, std::size_t> sizes_;  ///< By the id of a finding's first core.
  std::set<std::string> stored_;
  Reasons reasons_;
  std::shared_ptr<const Reasons> shared_reasons_;  ///< A recent copy.
  std::uint64_t counts_ = 0;                       ///< How often refusals were counted.
  News news_;
};

}  // namespace outvote
