#include "oracle/vectors/scores.h"

#include <algorithm>
#include <set>

#include "core/store/reviews.h"
#include "oracle/process_setup.h"
#include "oracle/rulings/ruled_inputs.h"
#include "oracle/vectors/checker.h"

namespace outvote {
namespace {

constexpr std::size_t vectors_between_counts = 64;
constexpr std::string_view out_of_time =
    "not all test vectors could be run in their share of --time, so this run says nothing of the "
    "rest; give it longer, or use `outvote test`";

}  // namespace

void run_vectors(const LivePanel& live, const Spec& spec, Store& store, RunId run,
                 std::optional<double> seconds) {
  const std::span<const TestVector> vectors = spec.vectors();
  if (load_vector_scores(store, run).vectors == vectors.size()) return;
  const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
  Timekeeper time("running the test vectors", vectors.size(), seconds);
  Poll poll(live.roster, *live.judge);
  VectorScores scores{.passed = std::vector<std::uint64_t>(live.members.size())};

  // Failures are confirmed as they come, so that a lack of time leaves none counted but unlisted.
  while (scores.vectors < vectors.size() && !time.stop()) {
    const std::span<const TestVector> left = vectors.subspan(scores.vectors);
    const std::vector<TestedVector> tested =
        check_vectors(left.first(std::min(left.size(), vectors_between_counts)), poll,
                      spec.panel().vectors.partial, time.stop());
    VectorScores next = scores;
    std::vector<Enquiry> failures;
    for (std::size_t index = 0; index < tested.size(); ++index, ++next.vectors) {
      std::set<std::size_t> failed_steps;
      for (std::size_t member = 0; member < live.members.size(); ++member) {
        const VectorResult& result = tested[index].results[member];
        if (result.outcome == VectorResult::Outcome::passed) ++next.passed[member];
        if (result.outcome == VectorResult::Outcome::failed) failed_steps.insert(result.step);
      }
      for (const std::size_t step : failed_steps)
        failures.push_back({input_up_to(left[index], step)});
    }
    time.count(0, tested.size() - std::min(tested.size(), failures.size()));
    if (!store_asked_inputs(live, rulebook, std::move(failures), time, store, run)) break;
    scores = std::move(next);
  }
  if (interrupted()) return;
  if (scores.vectors > 0) save_vector_scores(store, run, scores);
  remove_notice(store, run, out_of_time);
  if (scores.vectors < vectors.size()) add_notice(store, run, out_of_time);
  store.commit();
}

}  // namespace outvote
