#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/judge.h"
#include "core/model/member.h"
#include "reports/terminal/terminal.h"

namespace outvote {

/// What one implementation made of one test vector.
struct VectorResult {
  enum class Outcome : std::uint8_t { passed, failed, skipped, absent };

  Outcome outcome = Outcome::passed;
  // The rest is about the first step that did not pass.
  std::size_t step = 0;
  Answer answer;
  std::vector<Difference> differences;  ///< From the expected answer, if it failed.
  /// A ruling expects it to fail. If it passes all the same, the ruling is stale.
  bool known = false;
  std::string ruling;  ///< The id of that ruling.
  std::string origin;  ///< That of the step. Mostly empty.
};

/// A clear majority agrees on an answer that the vector does not allow.
struct Contradiction {
  MemberList majority;
  std::vector<std::string> fields;  ///< JSON Pointers; none if the answers have no fields.
};

struct TestedVector {
  std::string name;
  bool is_sequence = false;
  std::vector<VectorResult> results;  ///< One per member.
  std::optional<Contradiction> contradiction;
};

/// Everything that `outvote test` shows.
struct TestReport {
  std::vector<Member> members;
  std::vector<TestedVector> vectors;

  std::size_t count(std::size_t member, VectorResult::Outcome outcome) const;
  /// The part of its failures that is known.
  std::size_t count_known(std::size_t member) const;
};

/// The failures, the contradicted vectors and the pass table. Long lists are cut unless `all`.
std::string render_test_report(const TestReport& report, bool all, TerminalStyle style);

std::string render_test_json(const TestReport& report);

}  // namespace outvote
