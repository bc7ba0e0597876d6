#include <fmt/core.h>

#include "oracle/process/process.h"
#include "oracle/vectors/layouts.h"
#include "transports/presets/jam/recording.h"

namespace outvote {
namespace {

Expectation expectation_of(const std::optional<Answer>& reply) {
  if (!reply) return {Expectation::Kind::either};
  return reply->status == Status::error ? Expectation::refusal() : Expectation::value(reply->value);
}

}  // namespace

void read_jam_vectors(VectorSet& set, const VectorsConfig& /*config*/) {
  for (const std::filesystem::path& folder : jam::take_recordings(set.passed_over)) {
    jam::Recording recording = jam::read_recording(folder);
    TestVector vector{folder.string(), std::move(recording.subject), {}, recording.states};
    for (const std::optional<Answer>& reply : recording.replies) {
      vector.steps.push_back(expectation_of(reply));
    }
    for (const std::string& caveat : recording.caveats) {
      warn(fmt::format("{}: {}", vector.name, caveat));
    }
    set.vectors.push_back(std::move(vector));
  }
}

}  // namespace outvote
