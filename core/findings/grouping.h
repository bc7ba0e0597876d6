// core/findings says how answers differ, what a trigger matches, and which cores are one finding.
// It runs no implementation and touches no store.
//
// Say a parser accepts a raw tab in a string, where the others say "control character in string".
// - symptom.h gives the case its symptom: that parser, "accepts", and that reason.
// - The core is a quote, a tab and a quote. Its Pattern (pattern.h) matches `["a<TAB>b"]` too, and
//   can take the tab out, so that triage can test whether that was the only fault.
// - This header gives cores and findings their ids. It joins a second core of that parser to the
//   first if the same repair cures it, if it has the same telling reason, if the same branches
//   of the parser go with both, or if a person says so.

#pragma once

#include "core/findings/symptom.h"
#include "core/model/finding.h"

namespace outvote {

/// Ten hex digits.
std::string id_of(std::initializer_list<BytesView> parts);

/// The vote on a core, without those that are set aside.
Signature effective_signature(const CoreRecord& record);

/// What its ids say of whose it is: its owner's name, or for a question who is in which camp.
std::string party_of(const CoreRecord& record, std::span<const Member> members);

/// Things that are joined one pair at a time.
class Joins {
 public:
  explicit Joins(std::size_t count);

  void join(std::size_t one, std::size_t other, JoinedBy evidence);

  /// Joins it to the first that came with that key. An empty key joins nothing.
  void join_by_key(std::size_t one, const std::string& key, JoinedBy evidence);

  bool are_joined(std::size_t one, std::size_t other) const {
    return set_of_[one] == set_of_[other];
  }

  /// Whether nothing before it is joined to it.
  bool is_first(std::size_t one) const { return set_of_[one] == one; }

  /// Each in ascending order.
  std::vector<std::vector<std::size_t>> sets() const;

  /// The evidence of the join that brought `one` together with `head`.
  JoinedBy evidence(std::size_t one, std::size_t head) const;

 private:
  std::vector<std::vector<std::pair<std::size_t, JoinedBy>>> edges_;
  std::vector<std::size_t> set_of_;
  std::map<std::string, std::size_t> firsts_;
};

/// A person has said that the cores with one `label` are one bug.
struct Sameness {
  std::string core;
  std::string label;
};

/// The cores of one owner, or of one question, that have one cause.
struct Group {
  struct Core {
    const CoreRecord* record = nullptr;
    JoinedBy joined_by = JoinedBy::repair;
    std::vector<std::string> aliases;  ///< The ids of the inputs that were traced to it.
  };

  std::string id;
  std::vector<Core> cores;              ///< The head first: the plainest, and then the smallest.
  std::vector<std::string> former_ids;  ///< Those that it had, and did not keep.
};

/// By the id of each half-reduced core that triage went on with: the core that it came to.
std::map<std::string, std::string> refined_cores(const RunRecord& record);

/// Groups a run's cores by the evidence that is stored with them, in the order of their ids.
///
/// A group's id is a hash of its head's party and place, unless its cores had an id before the run.
/// If the cores of an earlier finding now fall into several groups, the one with the smallest input
/// keeps its id.
std::vector<Group> group_cores(const RunRecord& record, const Judge& judge,
                               std::span<const Sameness> by_person = {});

}  // namespace outvote
