#include "oracle/panel/follow_up.h"

#include <algorithm>

#include "core/store/follow_ups.h"
#include "oracle/process/signals.h"
#include "oracle/spec/scoring.h"
#include "transports/presets/presets.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;

/// Null unless it has a preset that offers follow-ups.
const Preset* preset_of(const PanelConfig& panel, const Member& member) {
  for (const PanelEntry& entry : panel.implementations) {
    if (entry.member.name != member.name) continue;
    const Preset* preset = find_preset(entry.transport.preset);
    if (preset != nullptr && preset->follow_up != nullptr) return preset;
  }
  return nullptr;
}

FollowUps follow_ups_of(const PanelConfig& panel, const LivePanel& live) {
  const auto offer = [&](std::size_t member, const Case& subject, std::size_t step) {
    const Preset* preset = preset_of(panel, live.members[member]);
    return preset != nullptr ? preset->follow_up(subject, step) : std::nullopt;
  };
  return {live.roster, offer, &interrupted()};
}

std::optional<Listing> expected_listing(const FollowUps& follow_ups, const TestVector& vector,
                                        const TestedVector& tested, std::size_t step) {
  if (vector.listings.contains(step)) return parse_listing(vector.listings.at(step)());
  const std::vector<Answer>& expected = vector.steps[step].answers;
  for (std::size_t member = 0; member < tested.results.size() && !expected.empty(); ++member) {
    const VectorResult& result = tested.results[member];
    if (result.outcome != Outcome::passed && result.step <= step) continue;
    if (auto listing = follow_ups.ask(member, vector.subject, step, expected.front()))
      return listing;
  }
  return std::nullopt;
}

void follow_up(const FollowUps& follow_ups, const TestVector& vector, TestedVector& tested) {
  for (std::size_t member = 0; member < tested.results.size(); ++member) {
    VectorResult& result = tested.results[member];
    if (result.outcome != Outcome::failed) continue;
    const auto actual = follow_ups.ask(member, vector.subject, result.step, result.answer);
    if (!actual) continue;
    if (const auto expected = expected_listing(follow_ups, vector, tested, result.step)) {
      append_differences(result.differences, *expected, *actual);
    }
  }
}

}  // namespace

void follow_up(const PanelConfig& panel, const LivePanel& live, Vote& vote) {
  add_differences(vote, follow_ups_of(panel, live).ask(vote.example));
}

void follow_up(const PanelConfig& panel, const LivePanel& live, std::span<const TestVector> vectors,
               TestReport& report) {
  const FollowUps follow_ups = follow_ups_of(panel, live);
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    follow_up(follow_ups, vectors[index], report.vectors[index]);
  }
}

void store_follow_ups(const Spec& spec, const LivePanel& live, Store& store, RunId run) {
  const PanelConfig& panel = spec.panel();
  const auto offers = [&](const Member& member) { return preset_of(panel, member) != nullptr; };
  if (std::ranges::none_of(live.members, offers)) return;
  const FollowUps follow_ups = follow_ups_of(panel, live);
  const Scorecard card = score_run(store, run, spec);
  for (const Finding& finding : card.findings) {
    const Example& example = finding.vote.example;
    if (!load_listings(store, run, example).empty()) continue;
    add_listings(store, run, example, follow_ups.ask(example));
    store.commit();
  }
}

void load_follow_ups(Store& store, RunId run, Scorecard& card) {
  for (Finding& finding : card.findings) {
    add_differences(finding.vote, load_listings(store, run, finding.vote.example));
  }
}

}  // namespace outvote
