#include "oracle/rulings/rule.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/execution/rerun.h"
#include "core/model/error.h"
#include "core/model/nearest.h"
#include "core/store/reviews.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/case_form.h"
#include "oracle/process/process.h"
#include "oracle/rulings/carry.h"
#include "oracle/rulings/known.h"
#include "oracle/rulings/ruled_inputs.h"
#include "oracle/spec/rulings_file.h"
#include "oracle/spec/scoring.h"
#include "reports/text/lists.h"

namespace outvote {
namespace {

using Scope = Ruling::Scope;

std::string effect_of(const FiledRuling& ruling, const StoredFinding& seen, const Spec& spec) {
  const std::unique_ptr<Judge> judge = spec.judge_for(seen.members, seen.left_out);
  const Finding ruled = spec.rulebook(*judge, seen.members).decide_alone(seen.finding.vote.example);
  const Verdict& verdict = ruled.vote.verdict;
  if (!same_input(deciding_part(ruled.vote.example), ruling.subject)) {
    return "The implementations part at an earlier step, which it does not cover.";
  }
  if (ruling.kind == Ruling::Kind::known && !ruled.stands()) return "It no longer fails a run.";
  if (verdict.outliers.empty()) return "It blames nobody.";
  return fmt::format("It blames {}{}.", name_list(verdict.outliers, seen.members).plain(),
                     verdict.winner ? "" : "; nobody gives that answer");
}

/// A variant, a signature and an input that was never reduced stand only for themselves.
bool stands_for_a_cause(const Finding& finding) {
  return !finding.core.empty() && (finding.id == finding.group || finding.id != finding.core) &&
         finding.trigger;
}

/// Say a ruling has turned two of a's findings into b's, where they are joined by their reason. To
/// track b's finding takes a ruling on each of the two, or the second would come out of it again.
void add_joined_findings(std::vector<StoredFinding>& findings) {
  for (const StoredFinding& whole : std::vector(findings)) {
    std::set<std::string> groups{whole.finding.group, ""};
    for (const Finding& variant : whole.finding.variants) {
      if (!groups.insert(variant.group).second) continue;
      Finding& part =
          findings.emplace_back(StoredFinding{variant, whole.members, whole.left_out}).finding;
      part.id = variant.group;
    }
  }
}

void check_class(const InputClass& inputs, const Spec& spec) {
  if (!inputs.part.empty()) {
    part_named(inputs.part, spec.panel().inputs.parts);
    if (inputs.matches.empty() && inputs.uses.empty())
      throw Error("--part needs --matches or --uses");
  }
  const std::string& name = inputs.uses;
  // An attached generator names its rules only when it runs.
  if (name.empty() || !spec.panel().generators.empty()) return;
  std::vector<std::string> rules;
  for (const std::shared_ptr<Generator>& language : spec.languages()) {
    std::ranges::move(language->rules(), std::back_inserter(rules));
  }
  if (std::ranges::any_of(rules, [&](const auto& rule) { return names_rule(name, rule); })) return;
  throw Error(fmt::format(R"(--uses: there is no rule or shape "{}"; {})", name,
                          rules.empty()
                              ? "the panel has no grammar or shapes"
                              : fmt::format(R"(the nearest is "{}")", nearest(name, rules))));
}

class RulingEdit {
 public:
  RulingEdit(const RulingRequest& request, const std::function<void(const RulingChange&)>& tell)
      : request_(request), tell_(tell) {}

  void run() {
    const std::vector<bool> given = {!request_.ids.empty(), !request_.input.empty(),
                                     !request_.vector.empty(), is_on_class()};
    if (std::count(given.begin(), given.end(), true) != 1) {
      throw Error(
          "give either a finding's id, --input FILE, --vector NAME, or a class by --matches, "
          "--uses or --error");
    }
    request_.decision.check();
    if (request_.decision.same && request_.ids.size() < 2) {
      throw Error("--same needs the ids of two or more findings");
    }
    std::error_code ignored;
    const bool needs_store = !request_.ids.empty() && !request_.decision.forget;
    if (needs_store || std::filesystem::exists(request_.out / "outvote.db", ignored)) {
      store_.emplace(request_.out, Store::Access::read);
    }
    const Panel chosen = request_.panel(store_ ? load_panel_path(*store_, latest(*store_)) : "");
    const PanelConfig& panel = chosen.config();
    Spec spec(panel);
    const bool has_reports = store_.has_value();
    if (request_.decision.forget) {
      for (const Ruling& ruling : rulings_to_forget(spec)) forget(ruling, panel);
    } else if (is_on_class()) {
      check_class(request_.inputs, spec);
      record(request_.decision.ruling_on(request_.inputs, panel), nullptr, spec);
    } else if (store_ && !request_.ids.empty()) {
      std::vector<StoredFinding> findings = select_findings(*store_, spec, request_.ids);
      if (request_.decision.known) add_joined_findings(findings);
      rule_on_findings(findings, spec);
    } else {
      rule_on_input(spec);
    }
    if (has_reports) warn("'outvote report' brings the reports up to date");
  }

 private:
  static RunId latest(Store& store) { return load_run_ids(store).back(); }

  bool is_on_class() const { return request_.inputs != InputClass{}; }

  Case read_subject(const Spec& spec) const {
    const Case subject = request_.vector.empty() ? read_case(request_.input, spec.panel().inputs)
                                                 : input_of_vector(spec);
    return subject.is_sequence() ? Case::sequence(subject.steps) : Case::of(subject.input);
  }

  Case input_of_vector(const Spec& spec) const {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < spec.vectors().size(); ++index) {
      const std::shared_ptr<const TestVector> vector = spec.vectors().at(index);
      if (vector->name == request_.vector) return vector->subject;
      names.push_back(vector->name);
    }
    if (!spec.vector_trouble().empty()) throw Error(spec.vector_trouble());
    if (names.empty()) throw Error("--vector needs a panel with [vectors] paths");
    throw Error(fmt::format(R"(--vector: the panel has no vector "{}"; the nearest is "{}")",
                            request_.vector, nearest(request_.vector, names)));
  }

  /// Nothing is written unless the decision fits every finding.
  void rule_on_findings(const std::vector<StoredFinding>& findings, Spec& spec) {
    std::vector<FiledRuling> rulings;
    for (const StoredFinding& seen : findings) {
      const Finding& finding = seen.finding;
      FiledRuling& ruling = rulings.emplace_back(
          request_.decision.ruling_on(deciding_part(finding.vote.example), &seen, spec.panel()));
      if (!stands_for_a_cause(finding) || !finding.trigger) continue;
      ruling.scope = Scope::finding;
      ruling.trigger = finding.trigger->text;
    }
    if (request_.decision.same) label_as_one(rulings, findings, spec);
    for (std::size_t at = 0; at < rulings.size(); ++at) record(rulings[at], &findings[at], spec);
  }

  /// A finding that has been joined to others before keeps them.
  static void label_as_one(std::vector<FiledRuling>& rulings,
                           const std::vector<StoredFinding>& findings, const Spec& spec) {
    if (rulings.size() < 2) throw Error("--same: those ids are of one finding already");
    std::set<std::string> labels;
    for (std::size_t at = 0; at < rulings.size(); ++at) {
      FiledRuling& ruling = rulings[at];
      if (ruling.only != rulings[0].only) {
        throw Error(fmt::format(
            "--same: {} and {} are not findings of one implementation, nor both questions",
            rulings[0].finding, ruling.finding));
      }
      if (!findings[at].finding.trigger) {
        throw Error(
            fmt::format("--same: triage has found no smallest input for {}", ruling.finding));
      }
      ruling.scope = Scope::finding;
      ruling.same_as = rulings[0].finding;
      for (const FiledRuling& earlier : spec.rulings()) {
        if (same_scope(earlier, ruling)) labels.insert(earlier.same_as);
      }
    }
    for (FiledRuling earlier : spec.rulings()) {
      const auto replaces_it = [&](const Ruling& ruling) { return same_scope(earlier, ruling); };
      if (!labels.contains(earlier.same_as) || std::ranges::any_of(rulings, replaces_it)) continue;
      earlier.same_as = rulings[0].finding;
      save_ruling(spec.panel(), earlier);
    }
  }

  void record(FiledRuling ruling, const StoredFinding* seen, Spec& spec) {
    if (ruling.kind == Ruling::Kind::known) {
      complete_known_ruling(ruling, seen, spec, store_ ? &*store_ : nullptr);
    }
    spec.add(ruling);
    RulingChange change{.file = spec.panel().rulings, .id = ruling.finding};
    Scorecard card;
    if (store_ && ruling.scope != Scope::input) card = score_run(*store_, latest(*store_), spec);
    for (const ClassCoverage& coverage : card.classes) {
      if (!same_scope(coverage.ruling, ruling)) continue;
      ruling.seen = coverage.new_cores;
      change.coverage = &coverage;
      change.scorecard = &card;
    }
    if (save_ruling(spec.panel(), ruling)) change.kind = RulingChange::Kind::replaced;
    if (seen != nullptr && ruling.kind != Ruling::Kind::same)
      change.effect = effect_of(ruling, *seen, spec);
    tell_(change);
  }

  void rule_on_input(Spec& spec) {
    Case subject = read_subject(spec);
    std::optional<StoredFinding> seen;
    try {
      seen = ask(subject, spec);
    } catch (const LaunchError& error) {
      if (!request_.decision.stands_alone() || interrupted()) throw;
      warn(fmt::format("the ruling takes effect with the next run, since {}", error.what()));
    }
    // A vector of several steps is ruled on where it goes wrong.
    if (seen && !request_.vector.empty()) {
      subject = seen->finding.vote.example.subject = deciding_part(seen->finding.vote.example);
    }
    record(request_.decision.ruling_on(subject, seen ? &*seen : nullptr, spec.panel()),
           seen ? &*seen : nullptr, spec);
    if (seen && store_) add_to_latest_run(*seen, spec);
  }

  StoredFinding ask(const Case& subject, const Spec& spec) const {
    const LivePanel live(spec.panel());
    const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
    StepTimer time("asking the input", 1, std::nullopt);
    const std::vector<RuledInput> inputs =
        ask_inputs(live, rulebook, {{subject, confirming_processes}}, time);
    stop_if_interrupted();
    const Example& example = inputs.front().example;
    if (!request_.decision.stands_alone() && request_.vector.empty() &&
        example.step + 1 < subject.step_count()) {
      throw Error(
          fmt::format("{} is decided at step {}, but a ruling is about the last step; "
                      "cut off the later ones",
                      request_.input, example.step + 1));
    }
    Finding finding = rulebook.decide(example);
    const bool has_id = finding.ruling && finding.ruling->scope != Scope::inputs &&
                        !finding.ruling->finding.empty();
    finding.id = has_id ? finding.ruling->finding : id_of_input(subject);
    finding.confirmation = inputs.front().confirmation;
    return {std::move(finding), live.members, live.left_out};
  }

  /// So that `outvote report` can show the result without running anything.
  void add_to_latest_run(const StoredFinding& seen, const Spec& spec) {
    store_.reset();
    try {
      Store store(request_.out, Store::Access::update);
      const RunInfo run = load_run(store, latest(store));
      if (run.panel_name != spec.panel().name) return;
      RuledInput input{
          for_members(seen.finding.vote.example, seen.members, run.members, *spec.judge_for(run)),
          seen.finding.confirmation};
      MemberList& inconsistent = input.confirmation.inconsistent;
      inconsistent = for_members(inconsistent, seen.members, run.members);
      add_ruled_input(store, latest(store), input);
      store.commit();
    } catch (const Error& error) {
      warn(fmt::format("the ruling takes effect with the next run, since {}", error.what()));
    }
  }

  void forget(const Ruling& ruling, const PanelConfig& panel) const {
    if (!remove_ruling(panel, ruling)) {
      throw Error(fmt::format("{} has no ruling on that {}", panel.rulings.string(),
                              ruling.scope == Scope::inputs ? "class" : "input"));
    }
    tell_({RulingChange::Kind::removed, panel.rulings});
  }

  std::vector<Ruling> rulings_to_forget(const Spec& spec) {
    const std::vector<std::string> only = request_.decision.only();
    if (is_on_class()) return {{.scope = Scope::inputs, .inputs = request_.inputs, .only = only}};
    if (request_.ids.empty()) return {{.subject = read_subject(spec), .only = only}};
    std::vector<Ruling> all;
    const std::string file = spec.panel().rulings.string();
    for (const std::string& id : request_.ids) {
      std::vector<FiledRuling> named = spec.rulings();
      std::erase_if(named, [&](const Ruling& ruling) {
        return !ruling.finding.starts_with(id) || (!only.empty() && ruling.only != only);
      });
      const auto is_other = [&](const Ruling& ruling) {
        return ruling.finding != named[0].finding || !same_input(ruling.subject, named[0].subject);
      };
      if (std::ranges::any_of(named, is_other)) {
        throw Error(fmt::format(
            "{} has several rulings whose id starts with '{}'; give more of it, or --input", file,
            id));
      }
      all.insert(all.end(), named.begin(), named.end());
      if (!named.empty()) continue;
      if (!store_) throw Error(fmt::format("{} has no ruling on {}", file, id));
      const Finding finding = select_findings(*store_, spec, {id}).front().finding;
      all.push_back({.subject = deciding_part(finding.vote.example), .only = only});
    }
    return all;
  }

  const RulingRequest& request_;
  const std::function<void(const RulingChange&)>& tell_;
  std::optional<Store> store_;
};

}  // namespace

void apply_ruling(const RulingRequest& request,
                  const std::function<void(const RulingChange&)>& tell) {
  RulingEdit(request, tell).run();
}

}  // namespace outvote
