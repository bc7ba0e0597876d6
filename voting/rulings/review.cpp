#include "voting/rulings/review.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/model/dissent.h"
#include "voting/rulings/effects.h"
#include "voting/rulings/variants.h"
#include "voting/tally.h"

namespace outvote {
namespace {

using Scope = Ruling::Scope;
using Rulings = std::vector<const FiledRuling*>;

bool is_named(const Finding& core, const std::string& finding_id, const std::string& id) {
  return finding_id == id || core.core == id || std::ranges::count(core.former_ids, id) > 0;
}

/// The cores of one finding that rulings treat alike.
struct Portion {
  Rulings rulings;
  std::optional<std::pair<MemberList, bool>> outcome;  ///< Who is blamed and whether it stands.
  std::vector<Finding> cores;
};

class Reviewer {
 public:
  Reviewer(const Rulebook& rulebook, std::span<const RuledInput> asked) : rulebook_(rulebook) {
    // The latest counts, since `outvote rule` may have added one after the run.
    for (const RuledInput& input : asked) {
      asked_[input_key(input.example.subject)] = asked_by_id_[id_of_input(input.example.subject)] =
          &input;
    }
  }

  std::vector<Ruling> review(std::vector<Finding>& findings) {
    note_cores(findings);
    for (const FiledRuling& ruling : rulebook_.rulings()) show_ruled_input(ruling, findings);
    for (Finding& finding : std::exchange(findings, {})) rule_on(std::move(finding), findings);

    std::vector<Ruling> stale;
    for (const FiledRuling& ruling : rulebook_.rulings()) {
      const RuledInput* input = answers_to(ruling);
      if (input == nullptr || shown_.contains(input_key(ruling.subject))) continue;
      Finding finding = finding_of_input(rulebook_, *input);
      if (!effective_.contains(&ruling) && is_stale(ruling, finding.vote)) stale.push_back(ruling);
      if (!finding.vote.verdict.open()) continue;
      if (std::ranges::count(findings, ruling.finding, &Finding::id) == 0) {
        finding.id = ruling.finding;
      }
      shown_.emplace(input_key(ruling.subject), input->example);
      findings.push_back(std::move(finding));
    }
    for (const auto& [key, input] : asked_) {
      Finding finding = finding_of_input(rulebook_, *input);
      // A core speaks only for its owner, and others may fail a vector on the same input.
      if (shown_.contains(key) && finding.vector_failures.size() < 2) continue;
      // Any other that diverges is the input of an earlier finding, and its cause is listed.
      const bool all_wrong = finding.vote.verdict.open() && !input->example.signature.divergent();
      if (all_wrong || !finding.vector_failures.empty()) findings.push_back(std::move(finding));
    }
    return stale;
  }

 private:
  void note_cores(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      shown_.emplace(input_key(finding), finding.vote.example);
      for (const Finding& variant : finding.variants) {
        shown_.emplace(input_key(variant), variant.vote.example);
      }
    }
  }

  const RuledInput* answers_to(const Ruling& ruling) const {
    const auto found = asked_.find(input_key(ruling.subject));
    return found == asked_.end() || ruling.scope == Scope::inputs ? nullptr : found->second;
  }

  /// Lets the ruled input stand for the core that the ruling names.
  void show_ruled_input(const FiledRuling& ruling, std::vector<Finding>& findings) {
    const RuledInput* input = answers_to(ruling);
    if (input == nullptr || !same_input(deciding_part(input->example), ruling.subject)) return;
    const std::uint64_t key = input_key(ruling.subject);
    const bool is_core = shown_.contains(key);
    const auto replace = [&](Finding& core, const std::string& id) {
      // Of an answer that varies, the ruled input was tried until one was ruled out.
      const bool fits = is_core
                            ? core.flaky() && input_key(core) == key &&
                                  input->confirmation.failures > 0 && !ruling.answers.empty()
                            : is_named(core, id, ruling.finding) && !replaced_.contains(&core) &&
                                  core.confirmation.stability != Stability::unconfirmed &&
                                  input->example.signature == core.vote.example.signature;
      if (!fits) return false;
      Verdict verdict = core.vote.verdict;
      if (is_core) {
        verdict = blame_inconsistent(rulebook_.judge().decide(input->example.signature),
                                     core.confirmation.inconsistent);
      } else {
        core.description = {};
      }
      core.vote = make_vote(rulebook_.judge(), input->example, std::move(verdict));
      replaced_.insert(&core);
      shown_[key] = input->example;
      return true;
    };
    for (Finding& finding : findings) {
      if (replace(finding, finding.id)) return;
      for (Finding& variant : finding.variants) {
        if (replace(variant, finding.id)) return;
      }
    }
  }

  std::vector<Rulebook::FindingRuling> rulings_on(const std::vector<Finding>& cores,
                                                  const std::string& id) const {
    std::vector<Rulebook::FindingRuling> found;
    for (const FiledRuling* ruling : rulebook_.classes()) {
      const std::uint64_t key = input_key(ruling->subject);
      const auto is_its = [&](const Finding& core) {
        return is_named(core, id, ruling->finding) || input_key(core) == key;
      };
      if (ruling->scope != Scope::finding || std::ranges::none_of(cores, is_its)) continue;
      const auto core = shown_.find(key);
      const RuledInput* input = answers_to(*ruling);
      const Example* asked = input == nullptr ? nullptr : &input->example;
      found.emplace_back(ruling, core == shown_.end() ? asked : &core->second);
    }
    return found;
  }

  /// A test vector that decides the vote on its input, which was traced to one of `cores`.
  std::optional<Finding> vector_under(const std::vector<Finding>& cores) const {
    for (const Finding& core : cores) {
      if (core.vote.verdict.winner) continue;
      for (const std::string& id : core.former_ids) {
        const auto input = asked_by_id_.find(id);
        if (input == asked_by_id_.end()) continue;
        Finding vector = finding_of_input(rulebook_, *input->second);
        if (vector.vote.verdict.basis == Basis::vector && vector.vote.verdict.winner) return vector;
      }
    }
    return std::nullopt;
  }

  /// If a question splits the panel as the vector does, those who pass the vector are right on it.
  void settle_by(const Finding& vector, Finding& core) const {
    const Verdict& verdict = core.vote.verdict;
    const Example& example = core.vote.example;
    if (!verdict.open() || verdict.winner || verdict.ruled() || verdict.doubts_vector) return;
    const MemberList& passed = vector.vote.verdict.camps[*vector.vote.verdict.winner].members;
    const auto right = std::ranges::find_if(verdict.camps, [&](const Camp& camp) {
      return std::ranges::find_first_of(camp.members, passed) != camp.members.end();
    });
    const auto sides_alike = [&](std::size_t member) {
      return contains(core.set_aside, member) || abstains(vector.vote.example.signature, member) ||
             contains(right->members, member) == contains(passed, member);
    };
    if (right == verdict.camps.end() ||
        !std::ranges::all_of(participants(example.signature), sides_alike)) {
      return;
    }
    const Answer& answer = example.answers[right->members[0]];
    Ruling ruling = *vector.ruling;
    ruling.subject = deciding_part(example);
    ruling.answers = {{answer.status, answer.status == Status::ok ? answer.value : ""}};
    ruling.kind = Ruling::Kind::expect;
    if (decide_by(core, ruling, rulebook_.judge())) core.ruling = std::move(ruling);
  }

  std::vector<Portion> portions_of(std::vector<Finding> cores, const std::string& id) {
    const std::vector<Rulebook::FindingRuling> on_finding = rulings_on(cores, id);
    const std::optional<Finding> vector = vector_under(cores);
    const auto outcome_of = [](const Finding& core) {
      return std::pair(core.vote.verdict.outliers, core.stands());
    };
    std::vector<Portion> portions;
    for (Finding& core : cores) {
      const auto before = outcome_of(core);
      Portion own{rulebook_.rule(core, on_finding)};
      effective_.insert(own.rulings.begin(), own.rulings.end());
      if (vector && own.rulings.empty()) settle_by(*vector, core);
      if (outcome_of(core) != before) own.outcome = outcome_of(core);
      auto portion = std::ranges::find_if(portions, [&](const Portion& other) {
        return other.rulings == own.rulings && other.outcome == own.outcome;
      });
      if (portion == portions.end()) portion = portions.insert(portion, std::move(own));
      portion->cores.push_back(std::move(core));
    }
    return portions;
  }

  void rule_on(Finding finding, std::vector<Finding>& out) {
    const std::string id = finding.id;
    const double first_seen = finding.first_seen;
    std::vector<Portion> portions = portions_of(cores_of(std::move(finding)), id);
    const auto is_plain = [](const Portion& one) { return one.rulings.empty() && !one.outcome; };
    const auto names_it = [&](const Portion& portion) {
      return std::ranges::count(portion.rulings, id, &FiledRuling::finding) > 0;
    };
    auto heir = std::ranges::find_if(portions, names_it);
    const auto plain = std::ranges::find_if(portions, is_plain);
    if (heir == portions.end()) heir = plain == portions.end() ? portions.begin() : plain;
    if (plain != portions.end() && plain != heir) {
      std::ranges::move(std::exchange(plain->cores, {}), std::back_inserter(heir->cores));
    }
    for (Portion& portion : portions) {
      if (portion.cores.empty()) continue;
      const bool keeps_id = &portion == &*heir;
      const std::string own_id = keeps_id ? id : portion.cores.front().core;
      Finding& part = out.emplace_back(joined_under(own_id, std::move(portion.cores), 0));
      if (keeps_id) part.first_seen = first_seen;
      if (!keeps_id) part.former_ids.push_back(id);
    }
  }

  bool is_stale(const FiledRuling& ruling, const Vote& vote) const {
    if (ruling.kind != Ruling::Kind::known) return false;
    // A skip is no cure, so those whom the ruling is about must have answered.
    std::vector<std::string> right;
    for (const Camp& camp : vote.verdict.camps) {
      for (const std::size_t member : camp.members) {
        if (!vote.verdict.blames(member)) right.push_back(rulebook_.members()[member].name);
      }
    }
    const std::vector<std::string> about =
        ruling.only.empty() ? ruling.blamed.value_or(ruling.only) : ruling.only;
    if (vote.verdict.kind != VerdictKind::agree) return false;
    if (about.empty()) return right.size() == rulebook_.members().size();
    const auto is_right = [&](const auto& name) { return std::ranges::count(right, name) > 0; };
    // That the blamed agree among themselves is nothing new.
    const bool witnessed = !ruling.answers.empty() || right.size() > about.size();
    return witnessed && std::ranges::all_of(about, is_right);
  }

  const Rulebook& rulebook_;
  std::map<std::uint64_t, const RuledInput*> asked_;
  std::map<std::string, const RuledInput*> asked_by_id_;
  std::map<std::uint64_t, Example> shown_;  ///< By input: those that some finding shows.
  std::set<const Finding*> replaced_;
  std::set<const FiledRuling*> effective_;
};

}  // namespace

std::vector<Ruling> review_findings(const Rulebook& rulebook, std::span<const RuledInput> asked,
                                    std::vector<Finding>& findings) {
  return Reviewer(rulebook, asked).review(findings);
}

std::vector<ClassCoverage> class_coverage(const Rulebook& rulebook,
                                          const std::vector<Finding>& findings) {
  std::vector<ClassCoverage> all;
  for (const FiledRuling* ruling : rulebook.classes()) {
    const std::size_t number = all.size();
    ClassCoverage& coverage = all.emplace_back(ClassCoverage{*ruling});
    const auto is_covered = [&](const Finding& core) { return contains(core.classes, number); };
    const auto note_if_new = [&](const Finding& core) {
      const std::string& id = core.core.empty() ? core.id : core.core;
      const bool own =
          ruling->scope == Scope::finding && input_key(core) == input_key(ruling->subject);
      if (is_covered(core) && !own && std::ranges::count(ruling->seen, id) == 0 &&
          std::ranges::count(coverage.new_cores, id) == 0)
        coverage.new_cores.push_back(id);
    };
    for (const Finding& finding : findings) {
      if (!is_covered(finding) && std::ranges::none_of(finding.variants, is_covered)) continue;
      coverage.findings.push_back(finding.id);
      coverage.cases += finding.cases;
      note_if_new(finding);
      std::ranges::for_each(finding.variants, note_if_new);
    }
  }
  return all;
}

Finding finding_of_input(const Rulebook& rulebook, const RuledInput& input) {
  Finding finding = rulebook.decide_alone(input.example);
  finding.id = id_of_input(input.example.subject);
  finding.original = input.example;
  finding.confirmation = input.confirmation;
  return finding;
}

}  // namespace outvote
