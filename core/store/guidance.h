#pragma once

#include <span>
#include <vector>

#include "core/model/guidance_record.h"
#include "core/store/runs.h"

namespace outvote {

void add_traits(Store& store, RunId run, std::span<const Trait> traits);
std::vector<Trait> load_traits(Store& store, RunId run);

struct ParentToStore {
  const ParentRecord& record;
  const Case& subject;
};

/// Replaces the run's pool. `stored` holds the positions of the parents that the store has
/// already, in order, and is brought up to date.
void save_pool(Store& store, RunId run, std::span<const ParentToStore> pool,
               std::vector<std::uint64_t>& stored);

struct StoredParent {
  ParentRecord record;
  Case subject;
};

/// In the order of their positions.
std::vector<StoredParent> load_pool(Store& store, RunId run);

/// The inputs of the run's pool, within its bounds.
std::vector<Bytes> load_grown_corpus(Store& store, RunId run);

/// Only the latest run can be resumed, so that of the others would only take room.
void remove_guidance_before(Store& store, RunId run);

}  // namespace outvote
