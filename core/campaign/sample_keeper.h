#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/store/examples.h"

namespace outvote {

/// Decides which divergent cases are stored: the shortest few of each signature. Safe to use from
/// several threads; it touches the store only as it is made and in `save`.
class SampleKeeper {
 public:
  static constexpr std::size_t per_signature = 2;
  static constexpr std::size_t max_signatures = 5000;

  /// Goes on from the samples that `run` has already.
  SampleKeeper(Store& store, RunId run);

  bool has(const Signature& signature) const;
  /// Whether a case of this size would be kept, so that others need not be copied.
  bool wants(const Signature& signature, std::size_t size) const;
  void offer(Sample sample);

  /// Not while another thread offers one.
  void save(Store& store, RunId run);

 private:
  struct Slot {
    std::size_t size = 0;
    ExampleId example = 0;
    std::unique_ptr<Sample> unsaved;
  };

  mutable std::mutex mutex_;  ///< For the keys and the sizes, which `wants` reads.
  std::unordered_map<Bytes, std::vector<Slot>> slots_;  ///< Each shortest first.
  std::set<Bytes> unsaved_;
  std::vector<ExampleId> displaced_;
};

}  // namespace outvote
