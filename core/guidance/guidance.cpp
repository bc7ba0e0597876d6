#include "core/guidance/guidance.h"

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

Guidance::Guidance(const Inputs& inputs, const TriageSettings& settings, Store& store, RunId run)
    : rule_coverage_(inputs, store, run),
      known_(causes_to_skip(inputs, store, run), inputs.generators(), settings) {
  if (inputs.guided()) scheduler_.emplace(inputs, store, run);
}

void Guidance::book(const Feedback& feedback, std::uint64_t end) {
  if (scheduler_) scheduler_->book(feedback, end);
  rule_coverage_.book(feedback);
}

void Guidance::save() {
  if (scheduler_) scheduler_->save();
  rule_coverage_.save();
}

}  // namespace outvote
