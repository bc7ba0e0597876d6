#include "voting/scoring/gate.h"

#include <algorithm>

#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

using Kind = Obstacle::Kind;

/// Two builds that are flaky alike lapse about as often, though not on the same cases.
constexpr std::uint64_t lapses_per_baselines = 4;
constexpr std::uint64_t lapses_by_chance = 8;

class Gatekeeper {
 public:
  Gatekeeper(const Gate& gate, const Scorecard& card)
      : gate_(gate),
        card_(card),
        run_(card.run),
        by_baseline_(gate.fail_on == FailOn::regression) {}

  GateResult decide() const {
    GateResult result{gate_};
    for (const Finding& finding : card_.findings) {
      if (fails(finding)) result.failures.push_back(&finding);
    }
    for (const BuildChange& change : card_.changes) {
      if (by_baseline_ && change.confirmed && is_gated(change.member) && !is_shown(change, result))
        result.regressions.push_back(&change);
    }
    if (result.failure_count() == 0) {
      result.obstacle = find_obstacle();
    } else if (run_.cases == 0 && !by_baseline_) {
      result.obstacle = Obstacle{Kind::no_case};
    }
    return result;
  }

 private:
  const Baseline* baseline_of(std::size_t member) const {
    const auto found = std::ranges::find(card_.baselines, member, &Baseline::member);
    return found == card_.baselines.end() ? nullptr : &*found;
  }

  bool is_gated(std::size_t member) const {
    return (!gate_.team || run_.members[member].team == *gate_.team) &&
           (!by_baseline_ || baseline_of(member) != nullptr);
  }

  bool fails(const Finding& finding) const {
    const auto gated = [&](std::size_t member) { return is_gated(member); };
    if (by_baseline_) return std::ranges::any_of(regressed_members(finding), gated);
    if (gate_.fail_on == FailOn::never || !finding.stands()) return false;
    if (gate_ == Gate()) return true;
    const Topic topic = topic_of(finding);
    if (topic == Topic::unconfirmed) return false;
    if (gate_.fail_on == FailOn::fresh && finding.novelty == Novelty::known) return false;
    if (!gate_.team && topic != Topic::charge) return true;
    // Whoever is right, a team that means to match the reference has work to do.
    return std::ranges::any_of(
        topic == Topic::dispute ? finding.vote.verdict.against_reference : charged(finding),
        [&](std::size_t member) {
          return gated(member) && std::ranges::count(finding.known_for, member) == 0;
        });
  }

  static bool is_shown(const BuildChange& change, const GateResult& result) {
    const std::uint64_t key = input_key(change.example.subject);
    const auto is_on_it = [&](const Finding& core) { return input_key(core) == key; };
    return std::ranges::any_of(result.failures, [&](const Finding* finding) {
      return std::ranges::count(regressed_members(*finding), change.member) > 0 &&
             (is_on_it(*finding) || std::ranges::any_of(finding->variants, is_on_it));
    });
  }

  std::optional<Obstacle> find_obstacle() const {
    if (run_.cases == 0) return Obstacle{Kind::no_case};
    const bool can_fail = gate_.fail_on != FailOn::never;
    if (card_.count(VerdictKind::inconclusive) == run_.cases) {
      const std::optional<Obstacle> lapse = can_fail ? find_lapse() : std::nullopt;
      return lapse.value_or(Obstacle{Kind::all_inconclusive});
    }
    if (card_.awaiting_followers > 0 && gate_ == Gate()) return Obstacle{Kind::followers_behind};
    const auto gated = [&](const Baseline& baseline) { return is_gated(baseline.member); };
    if (by_baseline_ && std::ranges::none_of(card_.baselines, gated)) {
      return Obstacle{Kind::no_baseline};
    }
    if (!can_fail && !gate_.team) return std::nullopt;
    if (const std::optional<Obstacle> missing = find_missing_member()) return missing;
    if (!can_fail) return std::nullopt;
    if (card_.shards_lacking > 0) return Obstacle{Kind::shards_lacking};
    if (card_.lacks_vectors && !by_baseline_) return Obstacle{Kind::vectors_lacking};
    const std::optional<Obstacle> gap = by_baseline_ ? find_gap_in_comparison() : std::nullopt;
    return gap ? gap : find_lapse();
  }

  /// Of a corpus, each case counts. Of a sample, most must. A baseline is weighed case by case.
  bool are_too_many(std::uint64_t cases, const Standing& standing) const {
    return run_.sampled || by_baseline_ ? 2 * cases > standing.given(run_) : cases > 0;
  }

  /// A gate on those who took no part would pass whatever their code does.
  std::optional<Obstacle> find_missing_member() const {
    std::optional<Obstacle> unjudged;
    bool took_part = !gate_.team;
    for (const Standing& standing : card_.ranking) {
      if (!is_gated(standing.member)) continue;
      took_part |= standing.answered + standing.crashes + standing.timeouts > 0;
      if (are_too_many(standing.absent, standing)) return Obstacle{Kind::member_absent, &standing};
      if (standing.given(run_) == 0) return Obstacle{Kind::follower_idle, &standing};
      if (!by_baseline_ && are_too_many(standing.unjudged, standing)) {
        unjudged = Obstacle{Kind::voters_absent, &standing};
      }
    }
    return took_part ? unjudged : Obstacle{Kind::team_silent};
  }

  std::optional<Obstacle> find_gap_in_comparison() const {
    for (const BuildChange& change : card_.changes) {
      if (is_gated(change.member)) return Obstacle{.kind = Kind::change, .change = &change};
    }
    for (const Standing& standing : card_.ranking) {
      if (!is_gated(standing.member)) continue;
      const Baseline& baseline = *baseline_of(standing.member);
      const std::uint64_t given = standing.given(run_);
      const std::uint64_t left = given - std::min(given, baseline.compared) + baseline.unexamined;
      if (left > 0)
        return Obstacle{.kind = Kind::not_compared, .standing = &standing, .cases = left};
      if (!baseline.is_closed) return Obstacle{Kind::not_closed, &standing};
    }
    if (card_.effort.skipped > 0) return Obstacle{Kind::triggers_skipped};
    return std::nullopt;
  }

  bool baseline_does_it_too(const Lapse& lapse) const {
    std::uint64_t own = 0;
    std::uint64_t baselines = 0;
    for (const Lapse& other : card_.lapses) {
      if (other.member != lapse.member || other.kind != lapse.kind) continue;
      (other.of_baseline ? baselines : own) += other.cases;
    }
    return baselines > 0 && own <= lapses_per_baselines * baselines + lapses_by_chance;
  }

  bool counts(const Lapse& lapse) const {
    if (lapse.of_baseline || !is_gated(lapse.member)) return false;
    if (lapse.kind == Lapse::Kind::not_asked) return true;
    // Any other was an answer, and so has been held against the baseline's.
    const bool is_unmatched = lapse.kind == Lapse::Kind::worse || lapse.kind == Lapse::Kind::died ||
                              lapse.kind == Lapse::Kind::cut_short;
    if (by_baseline_) return is_unmatched && !baseline_does_it_too(lapse);
    return lapse.kind != Lapse::Kind::worse && !lapse.is_listed && (lapse.is_own || !gate_.team) &&
           !(lapse.is_old && gate_.fail_on == FailOn::fresh);
  }

  std::optional<Obstacle> find_lapse() const {
    const auto lapse =
        std::ranges::find_if(card_.lapses, [&](const Lapse& one) { return counts(one); });
    if (lapse == card_.lapses.end()) return std::nullopt;
    return Obstacle{.kind = Kind::lapse, .lapse = &*lapse};
  }

  const Gate& gate_;
  const Scorecard& card_;
  const RunInfo& run_;
  const bool by_baseline_;
};

}  // namespace

GateResult apply_gate(const Gate& gate, const Scorecard& scorecard) {
  return Gatekeeper(gate, scorecard).decide();
}

}  // namespace outvote
