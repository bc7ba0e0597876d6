#include "core/campaign/sample_keeper.h"

#include <algorithm>
#include <utility>

namespace outvote {

SampleKeeper::SampleKeeper(Store& store, RunId run) {
  for (const SampleEntry& entry : load_samples(store, run)) {
    slots_[entry.signature.bytes()].push_back({entry.size, entry.example});
  }
}

bool SampleKeeper::has(const Signature& signature) const {
  const std::scoped_lock lock(mutex_);
  return slots_.contains(signature.bytes());
}

bool SampleKeeper::wants(const Signature& signature, std::size_t size) const {
  const std::scoped_lock lock(mutex_);
  const auto known = slots_.find(signature.bytes());
  if (known == slots_.end()) return slots_.size() < max_signatures;
  return known->second.size() < per_signature || size < known->second.back().size;
}

void SampleKeeper::offer(Sample sample) {
  const std::size_t size = sample.example.subject.input.size();
  if (!wants(sample.example.signature, size)) return;
  const std::scoped_lock lock(mutex_);
  std::vector<Slot>& slots = slots_[*unsaved_.insert(sample.example.signature.bytes()).first];
  const auto longer = std::ranges::upper_bound(slots, size, {}, &Slot::size);
  slots.insert(longer, {.size = size, .unsaved = std::make_unique<Sample>(std::move(sample))});
  if (slots.size() <= per_signature) return;
  if (!slots.back().unsaved) displaced_.push_back(slots.back().example);
  slots.pop_back();
}

void SampleKeeper::save(Store& store, RunId run) {
  for (const ExampleId example : std::exchange(displaced_, {})) remove_example(store, example);
  for (const Bytes& signature : std::exchange(unsaved_, {})) {
    for (Slot& slot : slots_.at(signature)) {
      if (slot.unsaved) slot.example = add_sample(store, run, *std::exchange(slot.unsaved, {}));
    }
  }
}

}  // namespace outvote
