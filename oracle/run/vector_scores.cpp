#include "oracle/run/vector_scores.h"

#include <algorithm>
#include <set>

#include "core/store/reviews.h"
#include "oracle/process/process.h"
#include "oracle/rulings/ruled_inputs.h"
#include "oracle/vectors/checker.h"

namespace outvote {
namespace {

constexpr std::string_view out_of_time =
    "not all test vectors could be run in their share of --time, so this run says nothing of the "
    "rest; give it longer, or use `outvote test`";

std::vector<TestedVector> test_for(const LivePanel& live, const Spec& spec,
                                   std::optional<double> seconds) {
  StepTimer time("running the test vectors", spec.vectors().size(), seconds);
  PanelRunner runner(live.roster, *live.judge);
  return check_vectors(spec.vectors(), runner, spec.panel().vectors.partial, time.stop(),
                       [&](std::size_t done) { time.count(0, done); });
}

}  // namespace

void run_vectors(const LivePanel& live, const Spec& spec, Store& store, RunId run,
                 std::optional<double> seconds) {
  const VectorSuite& vectors = spec.vectors();
  if (load_vector_scores(store, run).vectors == vectors.size()) return;
  // The other half is for running the failures again.
  if (seconds) *seconds /= 2;
  const std::vector<TestedVector> tested = test_for(live, spec, seconds);

  VectorScores scores{tested.size(), std::vector<std::uint64_t>(live.members.size())};
  std::vector<InputToAsk> failures;
  for (std::size_t index = 0; index < tested.size(); ++index) {
    std::set<std::size_t> failed_steps;
    for (std::size_t member = 0; member < live.members.size(); ++member) {
      const VectorResult& result = tested[index].results[member];
      if (result.outcome == VectorResult::Outcome::passed) ++scores.passed[member];
      if (result.outcome == VectorResult::Outcome::failed) failed_steps.insert(result.step);
    }
    for (const std::size_t step : failed_steps)
      failures.push_back({input_up_to(*vectors.at(index), step)});
  }
  StepTimer time("running the failed vectors again", failures.size(), seconds);
  const bool confirmed = store_asked_inputs(live, spec.rulebook(*live.judge, live.members),
                                            std::move(failures), time, store, run);
  if (interrupted()) return;
  if (scores.vectors > 0 && confirmed) save_vector_scores(store, run, scores);
  remove_notice(store, run, out_of_time);
  if (scores.vectors < vectors.size() || !confirmed) add_notice(store, run, out_of_time);
  store.commit();
}

}  // namespace outvote
