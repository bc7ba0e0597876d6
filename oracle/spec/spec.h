#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/inputs/abnf/abnf.h"
#include "core/model/run_info.h"
#include "oracle/panel/panel_config.h"
#include "oracle/vectors/vector_suite.h"
#include "voting/rulings/rulebook.h"

// What is known about the spec today, and scoring by it. Say the store holds a core on which
// jansson alone refuses `"\u0000"`, and `rulings.toml` has since gained a ruling that allows both
// answers. rulings_file.h reads that file, `Spec` joins it with the test vectors and the grammar
// into a rulebook, and scoring.h votes on the stored answers again under it. So the finding is
// settled without running anything.

namespace outvote {

/// All that a panel knows of its spec today: the rulings, the test vectors and the grammar. It
/// starts no program. `panel` must outlive it, and it must outlive its rulebooks.
class Spec {
 public:
  /// Throws an Error if the rulings file or a vector is malformed.
  explicit Spec(const PanelConfig& panel);
  /// With these vectors in place of the panel's.
  Spec(const PanelConfig& panel, std::shared_ptr<const VectorSuite> vectors, bool partial);
  Spec(const Spec&) = delete;
  Spec& operator=(const Spec&) = delete;
  ~Spec();

  const PanelConfig& panel() const { return panel_; }
  const std::vector<FiledRuling>& rulings() const { return rulings_; }
  /// In the place of any with the same scope. It is not saved.
  void add(const FiledRuling& ruling);
  const VectorSuite& vectors() const { return *vectors_; }
  /// Says why the panel's vectors have no say, if they are missing. Otherwise empty.
  const std::string& vector_trouble() const { return vector_trouble_; }

  /// The panel's grammar and shapes, which are loaded when they are first needed.
  const Generators& languages() const;
  std::vector<std::string> rules_of(const Case& subject) const;
  struct GrammarFault {
    Bytes text;              ///< The input, or that part of it.
    std::size_t offset = 0;  ///< Where it leaves its grammar.
  };
  /// Nothing unless the input, or a part of it, is surely outside its grammar.
  std::optional<GrammarFault> grammar_fault(const Case& subject) const;

  /// The panel's judge for these members, beside whom the ones named in `left_out` did not start.
  std::unique_ptr<Judge> judge_for(const std::vector<Member>& members,
                                   const std::vector<std::string>& left_out) const;
  std::unique_ptr<Judge> judge_for(const RunInfo& run) const {
    return judge_for(run.members, run.left_out);
  }
  Rulebook rulebook(const Judge& judge, const std::vector<Member>& members) const {
    return rulebook(judge, members, rulings_);
  }
  Rulebook rulebook(const Judge& judge, const std::vector<Member>& members,
                    std::vector<FiledRuling> rulings) const;

  /// The panel's own, with the classes that today's rulings and the grammar have a say on.
  TriageSettings triage_settings(const Judge& judge, const std::vector<Member>& members) const;

 private:
  struct Languages;

  std::shared_ptr<const VectorSuite> load_vectors_of_panel();

  const PanelConfig& panel_;
  std::vector<FiledRuling> rulings_;
  std::string vector_trouble_;
  std::shared_ptr<const VectorSuite> vectors_;
  bool partial_;
  std::unique_ptr<Languages> languages_;
};

}  // namespace outvote
