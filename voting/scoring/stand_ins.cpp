#include "voting/scoring/stand_ins.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/findings/symptom.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

/// The ways of parting that have been seen.
class Partings {
 public:
  explicit Partings(const Judge& judge) : judge_(judge) {}

  void add(const Cause& cause, const Example& example) {
    seen_.push_back(
        {&example, effective_signature(cause, judge_), cause.confirmation.inconsistent});
  }

  bool cover(const Example& example) const {
    const std::size_t witness = camps_of(example.signature)[0][0];
    return std::ranges::all_of(dissenters(example.signature), [&](std::size_t member) {
      const Pair pair{member, witness};
      return std::ranges::any_of(seen_, [&](const Parting& seen) {
        if (contains(seen.inconsistent, member)) return true;
        if (!parts_alike(seen.signature, example.signature, pair)) return false;
        return answered(example.signature.status(member)) ||
               Symptom(judge_, *seen.example, pair).fails_like(Symptom(judge_, example, pair));
      });
    });
  }

 private:
  struct Parting {
    const Example* example;
    Signature signature;
    MemberList inconsistent;
  };

  const Judge& judge_;
  std::vector<Parting> seen_;
};

bool is_unexplained(const Share& share) {
  return share.explanation == Explanation{Explanation::Outcome::unexplained};
}

bool is_dismissed(const Share& share) {
  return share.explanation.outcome == Explanation::Outcome::invalid ||
         share.explanation.outcome == Explanation::Outcome::not_repeated;
}

}  // namespace

std::vector<Cause> add_stand_ins(const RunRecord& record, const Judge& judge,
                                 std::map<Signature, std::vector<Share>>& shares) {
  Partings partings(judge);
  for (const Cause& cause : record.causes) partings.add(cause, cause.smallest);
  std::multimap<std::size_t, const Sample*> by_dissenters;
  for (const Sample& sample : record.samples) {
    by_dissenters.emplace(dissenters(sample.example.signature).size(), &sample);
  }
  std::vector<Cause> stand_ins;
  for (const auto& [count, sample] : by_dissenters) {
    const Signature& signature = sample->example.signature;
    const auto own = shares.find(signature);
    if (own == shares.end() || std::ranges::none_of(own->second, is_unexplained)) continue;
    // The sample may be the very case that was dismissed.
    if (std::ranges::any_of(own->second, is_dismissed)) continue;
    const std::string id = fmt::format("{:010x}", hash_bytes(signature.bytes()) >> 24);
    if (!record.listed.contains(id) && partings.cover(sample->example)) continue;
    stand_ins.push_back({.id = id,
                         .smallest = sample->example,
                         .original = sample->example,
                         .first_seen = sample->seconds});
    partings.add(stand_ins.back(), sample->example);
    for (Share& share : own->second) {
      if (is_unexplained(share)) share.explanation.charges.push_back({id, participants(signature)});
    }
  }
  return stand_ins;
}

std::uint64_t count_awaiting_followers(std::span<const Cause> causes,
                                       std::span<const Cause> stand_ins,
                                       const std::map<Signature, std::vector<Share>>& shares) {
  std::uint64_t cases = 0;
  for (const auto& entry : shares) {
    const Signature& signature = entry.first;
    if (unasked_in(signature).empty()) continue;
    const std::size_t witness = camps_of(signature)[0][0];
    const auto is_shown = [&](std::size_t member) {
      const auto shows = [&](const Cause& cause) {
        return contains(cause.confirmation.inconsistent, member) ||
               parts_alike(cause.smallest.signature, signature, {member, witness});
      };
      return std::ranges::any_of(causes, shows) || std::ranges::any_of(stand_ins, shows);
    };
    if (std::ranges::all_of(dissenters(signature), is_shown)) continue;
    for (const Share& share : entry.second) cases += is_unexplained(share) ? share.cases : 0;
  }
  return cases;
}

}  // namespace outvote
