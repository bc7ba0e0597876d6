#pragma once

#include <unordered_map>
#include <vector>

#include "core/store/examples.h"

namespace outvote {

/// Decides which divergent cases are stored: the shortest few of each signature. Used by one
/// thread at a time.
class Sampler {
 public:
  static constexpr std::size_t per_signature = 2;
  static constexpr std::size_t max_signatures = 5000;

  /// Goes on from the samples that `run` has already.
  Sampler(Store& store, RunId run);

  /// Whether a case of this size would be kept, so that others need not be copied.
  bool has(const Signature& signature) const { return slots_.contains(signature.bytes()); }
  bool wants(const Signature& signature, std::size_t size) const;
  void offer(const Sample& sample);

 private:
  struct Slot {
    std::size_t size;
    ExampleId example;
  };

  Store& store_;
  RunId run_;
  std::unordered_map<Bytes, std::vector<Slot>> slots_;  ///< Each shortest first.
};

}  // namespace outvote
