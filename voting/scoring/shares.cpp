#include "voting/scoring/shares.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/findings/grouping.h"
#include "core/findings/symptom.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

using Outcome = Explanation::Outcome;
using Traces = std::vector<const Trace*>;

/// Cases that no known trigger fits may hold anything, so it takes this many to stand for others.
constexpr std::uint64_t convincing_sample = 8;

std::uint64_t scaled(std::uint64_t whole, std::uint64_t part, std::uint64_t of) {
  if (part == of) return whole;
  return std::llround(static_cast<double>(whole) * static_cast<double>(part) /
                      static_cast<double>(of));
}

std::uint64_t sum_of(const Traces& traces, std::uint64_t Trace::* count) {
  std::uint64_t sum = 0;
  for (const Trace* trace : traces) sum += trace->*count;
  return sum;
}

class Division {
 public:
  explicit Division(std::uint64_t cases) : left_(cases) {}

  void add(Explanation explanation, std::uint64_t cases, bool estimated) {
    cases = std::min(cases, left_);
    left_ -= cases;
    if (cases > 0)
      shares_.push_back({std::move(explanation), cases, estimated, steered_, borrowed_});
  }

  /// Holds for the shares that are added from now on.
  void mark(bool steered, bool borrowed) {
    steered_ = steered;
    borrowed_ = borrowed;
  }

  /// The cases that `trace` stands for, `examined` of which it is known to hold for. That some
  /// cases were invalid or did not recur dismisses no other case.
  void extend(const Trace& trace, std::uint64_t cases, std::uint64_t examined) {
    const Outcome outcome = trace.explanation.outcome;
    if (outcome != Outcome::invalid && outcome != Outcome::not_repeated) {
      return add(trace.explanation, cases, cases > examined);
    }
    add(trace.explanation, std::min(cases, examined), false);
    add({Outcome::unexplained}, cases - std::min(cases, examined), false);
  }

  /// In the proportions of `traces`. Rounding the running sum loses no case.
  void spread(std::uint64_t cases, const Traces& traces) {
    const std::uint64_t total = sum_of(traces, &Trace::cases);
    std::uint64_t sum = 0;
    for (const Trace* trace : traces) {
      const std::uint64_t before = scaled(cases, sum, total);
      sum += trace->cases;
      extend(*trace, scaled(cases, sum, total) - before, 0);
    }
  }

  /// Store format 1 tells how many cases hold each core, but neither whose answers are due to it
  /// nor which cores came together. So all members are named, and the cores are taken to overlap
  /// no more than they must.
  void follow(const Attribution& attribution, const Signature& signature) {
    const Evidence& total = attribution.total;
    const std::uint64_t rest = left_ - std::min(left_, total.traced);
    const bool estimated = rest > total.examined;
    if (total.examined > 0) {
      add({Outcome::invalid}, scaled(rest, attribution.invalid, total.examined), estimated);
      add({Outcome::not_repeated}, scaled(rest, attribution.not_repeated, total.examined),
          estimated);
    }
    const std::uint64_t whole = left_;
    if (whole == 0 || total.traced + total.examined == 0) return;
    // Each core covers a stretch of the cases, which starts where the last ended and wraps around.
    std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> stretches;
    std::set<std::uint64_t> ends{whole};
    std::uint64_t start = 0;
    for (const auto& [id, evidence] : attribution.by_cause) {
      const std::uint64_t more = total.examined > 0
                                     ? scaled(rest, evidence.examined, total.examined)
                                     : scaled(rest, evidence.traced, total.traced);
      const std::uint64_t length = std::min(whole, evidence.traced + more);
      stretches[id] = {start, length};
      start = (start + length) % whole;
      ends.insert(start);
    }
    std::uint64_t first = 0;
    for (const std::uint64_t end : ends) {
      Explanation explanation;
      for (const auto& [id, stretch] : stretches) {
        if ((first + whole - stretch.first) % whole >= stretch.second) continue;
        explanation.charges.push_back({id, participants(signature)});
      }
      if (!explanation.charges.empty()) add(std::move(explanation), end - first, estimated);
      first = end;
    }
  }

  std::uint64_t left() const { return left_; }

  std::vector<Share> finish() {
    add({Outcome::unexplained}, left_, false);
    return std::move(shares_);
  }

 private:
  std::uint64_t left_;
  bool steered_ = false;
  bool borrowed_ = false;
  std::vector<Share> shares_;
};

/// Those of `traces` that can stand for the waiting cases of `stratum`. None if they are too few.
Traces stand_ins_for(const Stratum& stratum, const Traces& traces) {
  Traces alike = traces;
  std::erase_if(alike, [&](const Trace* trace) { return trace->stratum.match != stratum.match; });
  if (stratum.match == Match::firm) return alike.empty() ? traces : alike;
  const std::uint64_t least = stratum.match == Match::none ? convincing_sample : 1;
  return sum_of(alike, &Trace::examined) >= least ? alike : Traces();
}

std::vector<Share> divide(const Tally& tally, const Traces& traces, const RunRecord& record) {
  Division division(tally.cases);
  const auto attribution = record.attributions.find(tally.signature);
  if (traces.empty() && attribution != record.attributions.end()) {
    division.follow(attribution->second, tally.signature);
  }
  for (const Trace* trace : traces) {
    division.mark(trace->stratum.steered, false);
    division.extend(*trace, trace->cases, trace->examined);
  }
  for (auto waiting = record.waiting.lower_bound({tally.signature});
       waiting != record.waiting.end() && waiting->first.signature == tally.signature; ++waiting) {
    const auto& [stratum, cases] = *waiting;
    Traces own = traces;
    std::erase_if(own,
                  [&](const Trace* trace) { return trace->stratum.steered != stratum.steered; });
    const Traces alike = stand_ins_for(stratum, own);
    const Traces others = alike.empty() ? stand_ins_for(stratum, traces) : Traces();
    division.mark(stratum.steered, !others.empty());
    if (alike.empty() && others.empty()) division.add({Outcome::unexplained}, cases, false);
    division.spread(cases, alike.empty() ? others : alike);
  }
  division.mark(false, false);
  // These were run by an earlier release, before the run was resumed.
  if (!traces.empty()) division.spread(division.left(), traces);
  return division.finish();
}

/// The ways of parting that have been seen.
class Partings {
 public:
  explicit Partings(const Judge& judge) : judge_(judge) {}

  void add(const CoreRecord& core_record, const Example& example) {
    seen_.push_back({&example, effective_signature(core_record, judge_),
                     core_record.confirmation.inconsistent});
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

std::map<Signature, std::vector<Share>> divide_cases(const RunRecord& record) {
  std::map<Signature, Traces> traces;
  for (const Trace& trace : record.traces) {
    if (trace.cases > 0) traces[trace.stratum.signature].push_back(&trace);
  }
  std::map<Signature, std::uint64_t> tallies;
  for (const Tally& tally : record.tallies) {
    if (tally.signature.divergent()) tallies[tally.signature] += tally.cases;
  }
  std::map<Signature, std::vector<Share>> shares;
  for (const auto& [signature, cases] : tallies) {
    shares[signature] = divide({signature, cases}, traces[signature], record);
  }
  return shares;
}

std::vector<CoreRecord> add_stand_ins(const RunRecord& record, const Judge& judge,
                                      std::map<Signature, std::vector<Share>>& shares) {
  Partings partings(judge);
  for (const CoreRecord& core_record : record.causes)
    partings.add(core_record, core_record.smallest);
  std::multimap<std::size_t, const Sample*> by_dissenters;
  for (const Sample& sample : record.samples) {
    by_dissenters.emplace(dissenters(sample.example.signature).size(), &sample);
  }
  std::vector<CoreRecord> stand_ins;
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

std::uint64_t count_awaiting_followers(std::span<const CoreRecord> records,
                                       std::span<const CoreRecord> stand_ins,
                                       const std::map<Signature, std::vector<Share>>& shares) {
  std::uint64_t cases = 0;
  for (const auto& entry : shares) {
    const Signature& signature = entry.first;
    if (unasked_in(signature).empty()) continue;
    const std::size_t witness = camps_of(signature)[0][0];
    const auto is_shown = [&](std::size_t member) {
      const auto shows = [&](const CoreRecord& core_record) {
        return contains(core_record.confirmation.inconsistent, member) ||
               parts_alike(core_record.smallest.signature, signature, {member, witness});
      };
      return std::ranges::any_of(records, shows) || std::ranges::any_of(stand_ins, shows);
    };
    if (std::ranges::all_of(dissenters(signature), is_shown)) continue;
    for (const Share& share : entry.second) cases += is_unexplained(share) ? share.cases : 0;
  }
  return cases;
}

}  // namespace outvote
