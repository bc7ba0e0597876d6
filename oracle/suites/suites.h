#pragma once

#include <filesystem>
#include <outvote/results.hpp>
#include <string>
#include <vector>

#include "oracle/panel/table.h"
#include "reports/terminal/vectors.h"

namespace outvote {

// Suites of test vectors, in and out. `outvote test tests/` reads `a.in` and `a.out` as one vector
// (oracle/vectors), gives the input to every implementation, and holds each answer against the
// expected one. `outvote export` goes the other way: a finding whose right answer is known becomes
// such a pair of files.

struct TestRequest {
  std::vector<std::string> paths;  ///< None means the panel's own.
  Table keys;                      ///< Of `[vectors]`, in place of the panel's.
  bool partial = false;
};

/// Throws an Error if it finds no vector.
TestReport test_vectors(const Panel& panel, const TestRequest& request);

/// Warns of each member that was not really tested, which leaves it undecided.
Conclusion conclude_test(const TestReport& report);

struct ExportRequest {
  std::vector<std::string> ids;  ///< None means all of the latest run.
  std::filesystem::path folder;
  bool strong = false;  ///< Leave out findings whose verdict is weak.
};

struct ExportResult {
  std::size_t written = 0;
  std::size_t left_out = 0;  ///< Each is warned of, with the reason.
};

ExportResult export_vectors(Results& results, const ExportRequest& request);

}  // namespace outvote
