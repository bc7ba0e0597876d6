#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "core/execution/panel_runner.h"
#include "oracle/vectors/vector_suite.h"
#include "reports/terminal/vectors.h"

namespace outvote {

/// Runs `vectors` on the whole panel and holds each answer against what is expected, under the
/// comparison of the runner's judge, whose vote also says which vectors are contradicted. With
/// `partial`, fields that an expected answer lacks are not looked at. Once `stop` is true, it
/// returns those that it has finished. `count` is told how many each batch has finished.
std::vector<TestedVector> check_vectors(const VectorSuite& vectors, PanelRunner& runner,
                                        bool partial, const std::atomic<bool>& stop,
                                        const std::function<void(std::size_t)>& count = {});

/// The vector's input, cut after that step.
Case input_up_to(const TestVector& vector, std::size_t step);

}  // namespace outvote
