#include <fmt/core.h>

#include <utility>

#include "oracle/process/process.h"
#include "oracle/vectors/layouts.h"
#include "transports/presets/jam/recording.h"

namespace outvote {
namespace {

Expectation expectation_of(const std::optional<Answer>& reply) {
  if (!reply) return {Expectation::Kind::either};
  return reply->status == Status::error ? Expectation::refusal() : Expectation::value(reply->value);
}

TestVector read_session(const std::filesystem::path& folder, bool warns) {
  jam::Recording recording = jam::read_recording(folder);
  TestVector vector{folder.string(), std::move(recording.subject), {}, recording.states};
  for (const std::optional<Answer>& reply : recording.replies) {
    vector.steps.push_back(expectation_of(reply));
  }
  for (const std::string& caveat : recording.caveats) {
    if (warns) warn(fmt::format("{}: {}", vector.name, caveat));
  }
  return vector;
}

}  // namespace

void read_jam_vectors(VectorSet& set, const VectorsConfig& /*config*/) {
  for (const std::filesystem::path& folder : jam::take_recordings(set.passed_over)) {
    set.vectors->add_session([folder, is_first = true]() mutable {
      std::vector<TestVector> one;
      one.push_back(read_session(folder, std::exchange(is_first, false)));
      return one;
    });
  }
}

}  // namespace outvote
