#include "core/guidance/guidance.h"

#include <algorithm>
#include <set>

#include "core/model/dissent.h"
#include "core/store/cores.h"

namespace outvote {
namespace {

constexpr std::uint64_t passing_odds = 4;

/// The same for a run that is resumed as when it began.
std::vector<CoreRecord> cores_to_skip(const Inputs& inputs, bool may_skip, Store& store,
                                      RunId run) {
  if (!inputs.skips_known()) return {};
  if (may_skip && load_run(store, run).cases == 0) mark_inherited_cores(store, run);
  return load_inherited_cores(store, run);
}

}  // namespace

KnownTriggers::KnownTriggers(std::span<const CoreRecord> records, const Generators& generators,
                             const TriageSettings& settings)
    : forms_{generators, settings.has_form} {
  std::set<std::pair<bool, BytesView>> seen;
  for (const CoreRecord& record : records) {
    const Signature& vote = record.smallest.signature;
    if (!record.trigger || record.trigger->pattern.empty() ||
        record.confirmation.stability != Stability::repeatable)
      continue;
    const bool fails = has_status(vote, Status::crash) || has_status(vote, Status::timeout);
    if (!vote.divergent() || !seen.emplace(fails, record.trigger->pattern).second) continue;
    (fails ? failures_ : others_).push_back(decode_pattern(record.trigger->pattern));
  }
}

bool KnownTriggers::should_skip(const Case& subject, Random& random) const {
  const bool heeds_others = !others_.empty() && !random.one_in(passing_odds);
  if (!heeds_others && failures_.empty()) return false;
  const InputTree tree(subject, forms_);
  const auto fits = [&](const Pattern& pattern) { return pattern.match(tree) == Match::firm; };
  return std::ranges::any_of(failures_, fits) ||
         (heeds_others && std::ranges::any_of(others_, fits));
}

Guidance::Guidance(const Inputs& inputs, const TriageSettings& settings, bool may_skip,
                   std::size_t jobs, Store& store, RunId run)
    : rule_coverage_(inputs, store, run),
      known_(cores_to_skip(inputs, may_skip, store, run), inputs.generators(), settings) {
  if (inputs.guided()) scheduler_.emplace(inputs, jobs, store, run);
}

void Guidance::learn(const Feedback& feedback, std::uint64_t end) {
  if (scheduler_) scheduler_->learn(feedback, end);
  rule_coverage_.learn(feedback);
}

void Guidance::save() {
  if (scheduler_) scheduler_->save();
  rule_coverage_.save();
}

}  // namespace outvote
