#include "voting/scoring/shares.h"

#include <algorithm>
#include <cmath>

#include "core/findings/grouping.h"

namespace outvote {
namespace {

using Outcome = Explanation::Outcome;

template <typename Item>
std::uint64_t cases_in(const std::vector<Item>& items) {
  std::uint64_t sum = 0;
  for (const Item& item : items) sum += item.cases;
  return sum;
}

/// The items with `cases` in all, in their proportions. Rounding the running sum loses no case.
template <typename Item>
std::vector<Item> scaled_to(std::vector<Item> items, std::uint64_t cases) {
  const auto total = static_cast<long double>(std::max(cases_in(items), 1UL));
  std::uint64_t sum = 0;
  std::uint64_t dealt = 0;
  for (Item& item : items) {
    sum += item.cases;
    item.cases = std::llround(static_cast<long double>(sum) * cases / total) - dealt;
    dealt += item.cases;
  }
  return items;
}

/// The steered or the unsteered cases of one symptom and signature.
struct Cell {
  const SymptomTally* counted = nullptr;
  bool steered = false;
  std::uint64_t cases = 0;
};

/// A case that the followers voted on later was counted under its symptoms twice, but is in the
/// tallies once. So the tallies decide.
std::map<Symptom, std::vector<Cell>> cells_of(const RunRecord& record) {
  std::map<std::tuple<Signature, bool, std::size_t>, std::vector<Cell>> rows;
  for (const SymptomTally& counted : record.symptoms) {
    const auto& [signature, cases, steered] = counted.tally;
    rows[{signature, false, counted.symptom.member}].push_back({&counted, false, cases - steered});
    rows[{signature, true, counted.symptom.member}].push_back({&counted, true, steered});
  }
  std::map<std::pair<Signature, bool>, std::uint64_t> tallies;
  for (const Tally& tally : record.tallies) {
    tallies[{tally.signature, false}] += tally.cases - std::min(tally.cases, tally.steered);
    tallies[{tally.signature, true}] += tally.steered;
  }
  std::map<Symptom, std::vector<Cell>> cells;
  for (const auto& [key, row] : rows) {
    for (const Cell& cell : scaled_to(row, tallies[{std::get<0>(key), std::get<1>(key)}])) {
      if (cell.cases > 0) cells[cell.counted->symptom].push_back(cell);
    }
  }
  return cells;
}

class Divider {
 public:
  Divider(const RunRecord& record, const Judge& judge) : record_(record), judge_(judge) {
    for (const CoreRecord& core : record.cores) {
      at_fault_[core.id] =
          core.owner ? MemberList{*core.owner} : judge.decide(effective_signature(core)).outliers;
    }
    const std::map<std::string, std::string> refined = refined_cores(record);
    for (const Trace& trace : record.traces) {
      Share share{trace.explanation, trace.cases, trace.cases > trace.examined};
      for (std::string& id : share.explanation.cores) {
        if (refined.contains(id)) id = refined.at(id);
      }
      // A core that failed to repeat was never stored.
      const auto is_stored = [&](const std::string& id) { return at_fault_.contains(id); };
      if (!std::ranges::all_of(share.explanation.cores, is_stored)) continue;
      examined_[trace.symptom].push_back(std::move(share));
    }
    for (const Sample& sample : record.samples) samples_.emplace(sample.symptom, &sample);
  }

  Division run() {
    for (const auto& [symptom, cells] : cells_of(record_)) {
      std::vector<Share> left = divide(symptom, cases_in(cells));
      note_if_unexplained(symptom, left, cells[0].counted->tally.signature);
      for (const Cell& cell : cells) {
        std::vector<Share> shares = scaled_to(left, cell.cases);
        for (std::size_t at = 0; at < shares.size(); ++at) {
          left[at].cases -= shares[at].cases;
          shares[at].steered = cell.steered;
          if (shares[at].cases == 0) continue;
          result_.by_signature[cell.counted->tally.signature][symptom.member].push_back(shares[at]);
        }
      }
    }
    return std::move(result_);
  }

 private:
  static bool is_traced(const Share& share) { return !share.explanation.cores.empty(); }
  static bool is_dismissed(const Share& share) {
    return !is_traced(share) && share.explanation.outcome != Outcome::unexplained;
  }

  void note_if_unexplained(const Symptom& symptom, const std::vector<Share>& shares,
                           const Signature& vote) {
    // The followers' vote may have changed only whether it is outvoted.
    for (const bool outvoted : {false, true}) {
      Symptom alike = symptom;
      alike.outvoted = outvoted;
      if (std::ranges::any_of(examined_[alike], is_traced)) return;
    }
    const bool is_machines = vote.killed(symptom.member) || symptom.own == Status::timeout;
    if (is_machines && std::ranges::any_of(shares, is_dismissed)) return;
    Lapse lapse{.kind = Lapse::Kind::unexplained,
                .member = symptom.member,
                .cases = 0,
                .symptom = symptom,
                .is_own = symptom.outvoted || !unasked_in(vote).empty()};
    for (const Share& share : shares) {
      if (share.explanation.outcome == Outcome::unexplained) lapse.cases += share.cases;
    }
    if (samples_.contains(symptom)) lapse.example = samples_.at(symptom)->example;
    if (lapse.cases > 0) result_.unexplained.push_back(std::move(lapse));
  }

  std::vector<Share> divide(const Symptom& symptom, std::uint64_t cases) {
    std::vector<Share> shares = examined_[symptom];
    if (shares.empty()) shares.push_back({{Outcome::unexplained}, cases});
    const auto is_own = [&](const Share& share) {
      return is_traced(share) && contains(at_fault_.at(share.explanation.cores[0]), symptom.member);
    };
    std::vector<Share> rest = shares;
    if (symptom.outvoted && std::ranges::any_of(rest, is_own)) {
      std::erase_if(rest, [&](const Share& share) { return is_traced(share) && !is_own(share); });
    }
    const Share& commonest = *std::ranges::max_element(
        rest, {}, [](const Share& share) { return std::pair(is_traced(share), share.cases); });
    std::vector<std::string> meanwhile = commonest.explanation.cores;
    const bool has_core = !meanwhile.empty();
    // The sample may be the very case that was dismissed.
    if (!has_core && std::ranges::none_of(rest, is_dismissed)) meanwhile = stand_in(symptom);

    for (std::vector<Share>* list : {&shares, &rest}) {
      for (Share& share : *list) {
        if (share.explanation == Explanation{Outcome::unexplained}) {
          share.explanation.cores = meanwhile;
          share.estimated = has_core;
        }
      }
    }
    const std::uint64_t examined = cases_in(shares);
    if (examined >= cases) return scaled_to(shares, cases);
    for (Share& share : scaled_to(rest, cases - examined)) {
      share.estimated |= share.explanation.outcome == Outcome::traced;
      if (is_dismissed(share)) share.explanation = {Outcome::unexplained};
      shares.push_back(std::move(share));
    }
    return shares;
  }

  /// Its id, or none if the followers have voted on no case of the symptom.
  std::vector<std::string> stand_in(const Symptom& symptom) {
    const auto sample = samples_.find(symptom);
    if (sample == samples_.end()) return {};
    const Example& example = sample->second->example;
    CoreRecord core{
        .smallest = example, .original = example, .first_seen = sample->second->seconds};
    if (symptom.outvoted) core.owner = symptom.member;
    core.id = id_of({"sample", party_of(core, record_.run.members), example.subject.input});
    return {result_.stand_ins.emplace_back(symptom, std::move(core)).second.id};
  }

  const RunRecord& record_;
  const Judge& judge_;
  std::map<std::string, MemberList> at_fault_;  ///< By the id of a core.
  std::map<Symptom, std::vector<Share>> examined_;
  std::map<Symptom, const Sample*> samples_;
  Division result_;
};

}  // namespace

Division divide_cases(const RunRecord& record, const Judge& judge) {
  return Divider(record, judge).run();
}

}  // namespace outvote
