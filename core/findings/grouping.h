#pragma once

// core/findings says what a trigger matches, and which cores are one finding. It runs no
// implementation and touches no store.
//
// Say a parser accepts a raw tab in a string. The core is a quote, a tab and a quote. Its Pattern
// matches `["a<TAB>b"]` too, and can heal that input by taking the tab out, so that triage can test
// whether the tab was its only fault. A second core joins the same finding if its trigger has the
// same place, and the same members dissent on it in the same way.
// - pattern.h has the patterns for trees, JSON data and a generator's rules, and how a pattern is
//   stored. text_pattern.h has the one for raw bytes.
// - symptom.h says how two answers differ, apart from their values, and tells one crash from
//   another.
// - This header gives cores and findings their ids, and groups them.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/core_record.h"
#include "core/model/judge.h"

// Which cores are one finding: those with the same place, the same dissenters and the same
// symptoms. That is a key of each core alone, so no order matters and nothing is folded by
// likeness. A run, `merge` and `report` all group by it.

namespace outvote {

/// How the place of a latent fault starts. Its crashes come later, wherever its value is used, so
/// what they say does not tell it from another.
inline constexpr std::string_view latent_place = "latent ";

/// The vote on a core, without those that are set aside.
Signature effective_signature(const CoreRecord& record, const Judge& judge);
Signature signature_without(const Example& example, const MemberList& who, const Judge& judge);

/// Who dissents, by name, and how. It does not change with who else agrees.
Bytes dissent_of(const CoreRecord& record, std::span<const Member> members, const Judge& judge);

/// The id of the finding that `record` belongs to.
std::string finding_id(const CoreRecord& record, std::span<const Member> members,
                       const Judge& judge);

/// The id for a core that has a trigger. `form` tells it from the finding's other cores.
std::string core_id(const CoreRecord& record, BytesView form, std::span<const Member> members,
                    const Judge& judge);

/// The id for one of a member that disagrees with itself, which is known by `outline`.
std::string unsteady_id(const CoreRecord& record, std::span<const Member> members,
                        const std::vector<std::string>& outline);

struct Group {
  std::string id;
  std::vector<const CoreRecord*> cores;  ///< The head first: the plainest, and then the smallest.
};

/// In the order of their ids.
std::vector<Group> group_cores(std::span<const CoreRecord> records, std::span<const Member> members,
                               const Judge& judge);

/// Gives each group the id that its cores were filed under before the run, so that a finding keeps
/// its id when one of its dissenters is fixed. `filings` has those ids by core. If the cores of a
/// finding now fall into several groups, one keeps the id: the one whose dissent it still names, or
/// else the one with the smallest input. Returns, by group, the other ids that it was filed under.
std::vector<std::vector<std::string>> keep_ids(
    std::vector<Group>& groups, const std::multimap<std::string, std::string>& filings);

}  // namespace outvote
