#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/example.h"
#include "core/model/judge.h"
#include "core/model/member.h"

namespace outvote {

// Who disagrees with whom. Triage counts heads and knows no voting rule, so that its results hold
// under any policy. Those that skipped or were absent abstain, and are left out everywhere.

std::vector<AnswerView> views_of(const std::vector<Answer>& answers);

bool contains(const MemberList& list, std::size_t member);

MemberList united(const MemberList& a, const MemberList& b);

bool abstains(const Signature& signature, std::size_t member);

/// All that do not abstain.
MemberList participants(const Signature& signature);

/// The followers that were not given the case.
MemberList unasked_in(const Signature& signature);

/// The camps, the largest first; ties in the panel's order.
std::vector<MemberList> camps_of(const Signature& signature);

/// Whether the first of those is larger than any other.
bool has_lead(const std::vector<MemberList>& camps);

/// The participants outside the largest camp.
MemberList dissenters(const Signature& signature);

/// Those that the vote speaks against: the dissenters, or all participants if no camp leads.
MemberList suspects_in(const Signature& signature);

/// The dissenters and two of the largest camp: the few that it takes to show the disagreement.
MemberList cast_of(const Signature& signature);

/// Two members whose answers are held against each other. Either may be the one at fault.
struct Pair {
  std::size_t member = 0;
  std::size_t witness = 0;

  MemberList both() const { return {std::min(member, witness), std::max(member, witness)}; }
  auto operator<=>(const Pair&) const = default;
};

/// Whether both took part and did not answer alike. Two that failed do not count as apart.
bool separates(const Signature& signature, Pair pair);

/// Whether both answered alike. Two that failed do not.
bool together(const Signature& signature, std::size_t a, std::size_t b);

/// Whether `who` have the same statuses, and fall into the same camps, in both.
bool same_among(const Signature& a, const Signature& b, const MemberList& who);

/// As `same_among`, for those that abstain in neither; `b` must still be divergent among them.
bool same_signature(const Signature& a, const Signature& b);

/// Whether all who were given the case answered it alike.
bool is_unanimous(const Signature& signature);

bool has_status(const Signature& signature, Status status);

/// The top-level fields in which two answers differ, sorted. Fields whose names come from the input
/// are left out: they say nothing about the cause.
std::vector<std::string> fields_between(const Judge& judge, BytesView input, AnswerView a,
                                        AnswerView b);

/// Adds those fields, member by member, to a signature that has none yet.
void mark_fields(const Judge& judge, BytesView input, std::span<const AnswerView> answers,
                 Signature& signature);

/// The same vote among other members, without comparing any answer again. Each does what the member
/// that `sources` gives for it did. One that has none has the status `otherwise`, and no answer.
Signature recast(const Signature& signature, std::span<const std::optional<std::size_t>> sources,
                 Status otherwise);

/// The vote on an example as it was cast, had `who` skipped it. Its answers may have been masked
/// since, and are not looked at.
Signature signature_without(const Example& example, const MemberList& who);

/// Works out the signature of an example whose answers have changed, with its fields.
void sign_anew(const Judge& judge, Example& example);

}  // namespace outvote
