#pragma once

#include <functional>
#include <outvote/results.hpp>
#include <string>
#include <vector>

#include "core/timing/bench.h"

namespace outvote {

using TimingsHandler = std::function<void(const InputTimings&, std::span<const Member>)>;

/// Times the panel on the files and folders in `arguments`, or else on its own inputs. Passes each
/// input's timings to `finished` as they come. If interrupted, gives the inputs that were finished.
Benchmark run_benchmark(const Panel& given, const std::vector<std::string>& arguments,
                        BenchSettings settings, const TimingsHandler& finished);

/// It fails if the panel diverged or a member was disqualified. Throws an Error if nothing was
/// timed.
Conclusion conclude_benchmark(const Benchmark& benchmark);

}  // namespace outvote
