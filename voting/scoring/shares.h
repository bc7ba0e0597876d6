#pragma once

#include "core/model/record.h"

namespace outvote {

/// Some of the cases of one signature, and what explains them.
struct Share {
  Explanation explanation;
  std::uint64_t cases = 0;
  bool estimated = false;  ///< Not each of them was examined.
  bool steered = false;
  bool borrowed = false;  ///< It goes by examined cases that were steered otherwise.
};

/// Divides the cases of each divergent signature among their explanations. Cases that were not
/// examined follow the examined ones that they resemble; where there are too few of those, they
/// are unexplained. The shares of a signature add up to its tally.
std::map<Signature, std::vector<Share>> divide_cases(const RunRecord& record);

}  // namespace outvote
