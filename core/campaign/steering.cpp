#include "core/campaign/steering.h"

#include "core/store/causes.h"

namespace outvote {
namespace {

/// The same for a run that is resumed as when it began.
std::vector<Cause> causes_to_skip(const Inputs& inputs, Store& store, RunId run) {
  if (!inputs.skips_known()) return {};
  if (load_run(store, run).cases == 0) mark_inherited_causes(store, run);
  return load_inherited_causes(store, run);
}

}  // namespace

Steering::Steering(const Inputs& inputs, const TriageSettings& settings, Store& store, RunId run)
    : census_(inputs, store, run),
      known_(causes_to_skip(inputs, store, run), inputs.generators(), settings) {
  if (inputs.guided()) guide_.emplace(inputs, store, run);
}

void Steering::book(const Feedback& feedback, std::uint64_t end) {
  if (guide_) guide_->book(feedback, end);
  census_.book(feedback);
}

void Steering::save() {
  if (guide_) guide_->save();
  census_.save();
}

}  // namespace outvote
