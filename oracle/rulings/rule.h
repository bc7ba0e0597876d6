#pragma once

#include <filesystem>
#include <functional>
#include <outvote/results.hpp>
#include <string>
#include <vector>

#include "oracle/rulings/decision.h"

namespace outvote {

// Rulings at work. `outvote rule 4c1f --right jansson --reason "..."` finds that finding in the
// store (stored_findings.h), makes a ruling of the decision (decision.h, and for `--known`
// known.h) and saves it to the rulings file. Each later run then asks the ruled input again
// (ruled_inputs.h), and traces it to today's cores (by_cause.h), so that the ruling holds though
// ids and inputs change.

/// A decision, and what it is about: one of findings, an input, a vector and a class.
struct RulingRequest {
  std::vector<std::string> ids;
  std::string input;  ///< A file, or `-`.
  std::string vector;
  InputClass inputs;
  Decision decision;

  std::filesystem::path out;  ///< It need not hold a store, unless findings are ruled on.
  PanelChooser panel;
};

/// One change to the rulings file. What it points to lasts only while it is being told of.
struct RulingChange {
  enum class Kind : std::uint8_t { recorded, replaced, removed };

  Kind kind = Kind::recorded;
  std::filesystem::path file;
  std::string id;
  std::string effect;                       ///< Such as "It blames cjson.". May be empty.
  const ClassCoverage* coverage = nullptr;  ///< What it covers in the latest run, if that is known.
  const Scorecard* scorecard = nullptr;     ///< That of `coverage`.
};

/// Records or removes rulings, and tells of each change once it is saved.
void apply_ruling(const RulingRequest& request,
                  const std::function<void(const RulingChange&)>& tell);

}  // namespace outvote
