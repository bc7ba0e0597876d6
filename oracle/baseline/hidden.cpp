#include "oracle/baseline/hidden.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/store/causes.h"
#include "core/triage/confirm.h"
#include "core/triage/structure.h"
#include "oracle/process/signals.h"
#include "oracle/process/step_timer.h"
#include "voting/scoring/regression.h"

namespace outvote {
namespace {

constexpr double most_seconds = 30;
constexpr std::size_t batch_size = 64;
/// One fails the gate, and most of the others would be the same fault again.
constexpr std::size_t most_reductions = 4;

class HiddenFinder {
 public:
  HiddenFinder(const HiddenSearch& search, std::size_t cases, const std::vector<Cause>& causes)
      : search_(search),
        judge_(*search.live.judge),
        time_("comparing with the baseline", cases, most_seconds),
        experiments_(
            search.live.roster, judge_, search.generators, search.settings,
            [this] { return time_.stop().load(); }, &interrupted()) {
    for (const Cause& cause : causes) {
      const Case subject = deciding_part(cause.smallest);
      const Answer before = search.build.ask({&subject, 1}).front();
      const bool varies = contains(cause.confirmation.inconsistent, search.member);
      if (!varies &&
          same_but_for_masks(judge_, before.view(), cause.smallest.answers[search.member].view())) {
        continue;
      }
      shown_inputs_.insert(input_key(subject));
      if (cause.trigger) shown_patterns_.push_back(decode_pattern(cause.trigger->pattern));
    }
  }

  std::optional<Cause> find(std::span<const Case> cases) {
    std::size_t reductions = 0;
    for (; !cases.empty() && !time_.stop();
         cases = cases.subspan(std::min(cases.size(), batch_size))) {
      std::vector<Case> batch;
      std::ranges::copy_if(cases.first(std::min(cases.size(), batch_size)),
                           std::back_inserter(batch),
                           [&](const Case& one) { return !is_shown(one); });
      const std::vector<bool> regressed = test(batch);
      for (std::size_t index = 0; index < batch.size(); ++index) {
        if (!regressed[index] || !experiments_.valid(batch[index])) continue;
        if (std::optional<Cause> cause = establish(batch[index])) return cause;
        if (++reductions == most_reductions) return std::nullopt;
      }
      time_.count(0, std::min(cases.size(), batch_size));
    }
    return std::nullopt;
  }

 private:
  /// Whether it may be due to a core on which the two builds differ.
  bool is_shown(const Case& subject) const {
    const std::unique_ptr<Structure> structure = make_structure(subject, experiments_);
    return shown_inputs_.contains(input_key(subject)) ||
           std::ranges::any_of(shown_patterns_, [&](const Pattern& pattern) {
             return structure->match(pattern) != Match::none;
           });
  }

  std::vector<bool> test(std::span<const Case> cases) {
    std::vector<Example> examples = experiments_.vote(cases);
    std::vector<Case> parts;
    parts.reserve(examples.size());
    for (const Example& example : examples) parts.push_back(deciding_part(example));
    const std::vector<Answer> before = search_.build.ask(parts);
    std::vector<bool> regressed;
    for (std::size_t index = 0; index < examples.size(); ++index) {
      const AnswerView now = examples[index].answers[search_.member].view();
      regressed.push_back(!judge_.same(now, before[index].view()) &&
                          has_regressed(search_.rulebook.decide(std::move(examples[index])),
                                        search_.member, before[index], judge_));
    }
    return regressed;
  }

  std::optional<Cause> establish(const Case& subject) {
    const Example original = experiments_.ask(subject);
    const Reduction reduction = experiments_.reduce(
        subject, [this](std::span<const Case> candidates) { return test(candidates); }, {});
    if (is_shown(reduction.smallest)) return std::nullopt;
    Cause cause{.id = id_of_input(reduction.smallest),
                .smallest = experiments_.ask(reduction.smallest),
                .original = original,
                .minimal = reduction.minimal,
                .description = experiments_.describe(reduction.smallest)};
    for (const MemberList& camp : camps_of(cause.smallest.signature)) {
      if (contains(camp, search_.member)) continue;
      try {
        confirm(experiments_, {search_.member, camp.front()}, cause);
        return cause;
      } catch (const NotRepeated&) {
        return std::nullopt;
      }
    }
    return std::nullopt;
  }

  const HiddenSearch& search_;
  const Judge& judge_;
  StepTimer time_;
  Experiments experiments_;
  std::set<std::uint64_t> shown_inputs_;
  std::vector<Pattern> shown_patterns_;
};

}  // namespace

void store_hidden_regressions(const HiddenSearch& search, std::span<const Case> cases, Store& store,
                              RunId run) {
  const std::vector<Cause> causes = load_causes(store, run);
  try {
    const std::optional<Cause> cause = HiddenFinder(search, cases.size(), causes).find(cases);
    if (!cause || std::ranges::count(causes, cause->id, &Cause::id) > 0) return;
    add_cause(store, run, *cause);
    store.commit();
  } catch (const TriageStopped&) {
    stop_if_interrupted();
  }
}

}  // namespace outvote
