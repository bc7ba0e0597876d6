#include <fmt/core.h>

#include "oracle/console.h"
#include "oracle/vectors/layouts.h"
#include "transports/presets/jam/recording.h"

namespace outvote {
namespace {

Expectation expectation_of(const std::optional<Answer>& reply) {
  if (!reply) return {Expectation::Kind::either};
  return reply->status == Status::error ? Expectation::refusal() : Expectation::value(reply->value);
}

}  // namespace

std::vector<TestVector> read_jam_vectors(FileList& files, const VectorsConfig& /*config*/) {
  std::vector<TestVector> vectors;
  for (const std::filesystem::path& folder : jam::take_recordings(files)) {
    jam::Recording recording = jam::read_recording(folder);
    TestVector vector{folder.string(), std::move(recording.subject), {}, recording.states};
    for (const std::optional<Answer>& reply : recording.replies) {
      vector.steps.push_back(expectation_of(reply));
    }
    for (const auto& [step, state] : recording.states) {
      warn(
          fmt::format("{}: the fuzzer asked for the state after step {}, so it held the recorded "
                      "root to be wrong; a correct target may well fail there",
                      vector.name, step + 1));
    }
    vectors.push_back(std::move(vector));
  }
  return vectors;
}

}  // namespace outvote
