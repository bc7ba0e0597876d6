#pragma once

#include <memory>
#include <span>
#include <vector>

#include <chrono>
#include "core/execution/roster.h"
#include "core/model/answer_list.h"

namespace outvote {

class InstanceThread;

/// How many of the first cases so many answers are for.
std::size_t cases_covered(std::span<const Case> cases, std::size_t answers);

/// A set of running instances, one or more per member, that answer a batch all at once. Instances
/// start when they are first asked. Used by one thread at a time; `roster` must outlive it.
class InstanceSet {
 public:
  explicit InstanceSet(const Roster& roster);
  InstanceSet(const InstanceSet&) = delete;
  InstanceSet& operator=(const InstanceSet&) = delete;
  ~InstanceSet();

  /// Gives `cases` to the members in `who`. `out` gets a list per member, empty for the others.
  /// Returns how many of the first cases all of them covered: at least one unless stopped.
  std::size_t ask(std::span<const Case> cases, const BatchOptions& options, const MemberList& who,
                  std::vector<AnswerList>& out);

  /// Their next batch goes to fresh instances.
  void refresh(const MemberList& who);

  /// By member, its time since the last call. Each moment of a batch is shared among those that
  /// are still answering it, so the sum is the time that `ask` took.
  std::vector<double> take_seconds();

 private:
  struct Part {
    std::unique_ptr<InstanceThread> thread;
    std::span<const Case> cases;
    AnswerList answers;  ///< Unused in the first part, which answers straight into `out`.
  };

  void begin(std::vector<Part>& parts, std::span<const Case> cases, const BatchOptions& options,
             AnswerList& out);
  /// Appends the later parts' answers to `out`; returns how many cases that covers.
  static std::size_t join(const std::vector<Part>& parts, AnswerList& out);
  void share_time(std::chrono::steady_clock::time_point began, const MemberList& who);

  std::vector<std::vector<Part>> parts_;  ///< By member, then by instance.
  std::vector<double> seconds_;
};

}  // namespace outvote
