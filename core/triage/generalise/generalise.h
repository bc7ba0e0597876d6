// core/triage/generalise finds by experiment which parts of a core its fault needs, and which
// changes cure it. That is the core's trigger.
//
// Say a library is wrong on the query `$[?@==0]` with the document `[false]`. Each node of the
// input's tree gives way to the other texts that could stand there:
// - A branch or a node that any of them can replace is a hole, and is not needed.
// - In typed text, the nodes that are left are needed, each with the literals that will do as its
//   operands (nodes.cpp). Of a generator's choices, the rules that the case cannot lose are.
// - In other text, the characters that are left are needed, each with its class (characters.cpp).
// Any change after which the two agree is a repair, and a near miss.

#pragma once

#include "core/triage/healing.h"

namespace outvote {

struct Generalisation {
  std::string text;  ///< For people.
  Bytes place;       ///< What the core comes to without its holes.
  Pattern pattern;
  std::vector<Case> near_misses;   ///< On which the pair agrees. The closest first.
  std::size_t cures = 0;           ///< So many of those come before the ones that both refuse.
  std::map<Symptom, Case> strays;  ///< The first with each other symptom of a refusal or a failure.
  std::vector<Case> showing;       ///< Like the core, and with its symptom.
};

/// `answers` are the pair's to the core. Where the budget ends, the rest is taken to be needed.
Generalisation generalise(Experiments& experiments, const Split& core, const Example& answers);

/// What the files of this folder work on together.
class Generaliser {
 public:
  enum class Result : std::uint8_t { untried, shows, cured, other };

  /// A change to try. If it cures the core and has a `repair`, that is noted.
  struct Change {
    Edit edit;
    std::optional<Pattern::Repair> repair;
  };

  Generaliser(Experiments& experiments, const Split& core, const Example& answers)
      : experiments_(experiments), core_(core), answers_(answers) {}

  Generalisation find();

 private:
  struct Cure {
    std::size_t distance = 0;  ///< How much it changes the witness's answer.
    std::optional<Pattern::Repair> repair;
    Case healed;
  };

  std::vector<Result> run(const std::vector<Change>& changes);
  /// Whether all of `texts` show the symptom in the place of that stretch. They must be several.
  bool is_hole(std::size_t branch, std::size_t begin, std::size_t end,
               std::span<const Bytes> texts);
  /// Whether each try that shows the symptom costs a process, or a whole time limit.
  bool is_dear() const { return options_for(core_.symptom).singly; }

  /// Those that `add_nodes` will try a few at a time.
  void foresee_changes(std::size_t branch, const std::vector<std::vector<Rewrite>>& rewrites);

  // Each adds the needs of one branch, and returns its text with holes.
  std::string add_characters(std::size_t branch);
  std::string add_nodes(std::size_t branch);
  std::string add_rules(std::size_t branch);

  friend class CharacterSearch;

  const InputTree& tree() const { return core_.tree; }

  Experiments& experiments_;
  const Split& core_;
  const Example& answers_;
  Generalisation found_;
  std::vector<Cure> cures_;
  std::vector<Case> refused_;  ///< Changes that both refuse.
};

}  // namespace outvote
