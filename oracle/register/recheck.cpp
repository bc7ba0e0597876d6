#include "oracle/register/recheck.h"

#include <algorithm>
#include <map>

#include "core/model/dissent.h"
#include "core/store/cores.h"
#include "core/store/reviews.h"
#include "oracle/panel/case_form.h"
#include "oracle/process/process.h"
#include "oracle/register/history.h"
#include "oracle/register/rechecker.h"
#include "oracle/rulings/by_cause.h"
#include "oracle/rulings/carry.h"
#include "oracle/rulings/ruled_inputs.h"
#include "voting/register/fix_evidence.h"
#include "voting/rulings/variants.h"

namespace outvote {
namespace {

constexpr std::string_view out_of_time =
    "not all earlier findings could be asked again in their share of --time; those that were not "
    "stay open, and `outvote list` shows them";

/// What there is to ask again.
struct Agenda {
  std::vector<EarlierCore> cores;
  std::vector<InputToAsk> inputs;  ///< Of the findings that have no core, such as a vector's.
};

class AgendaMaker {
 public:
  AgendaMaker(const Register& history, const LivePanel& live, const Spec& spec, Store& store,
              RunId run)
      : history_(history),
        live_(live),
        parts_(spec.panel().inputs.parts),
        store_(store),
        run_ids_(load_run_ids(store)),
        avoided_(load_run(store, run).avoided) {}

  Agenda make() {
    for (const auto& [id, entry] : history_.entries) {
      // The oldest first, since it may name a dissenter who has been absent since.
      for (const PastCore& past : entry.unasked) add(past.core, past.run, entry, false);
      add(entry.finding, entry.last_run, entry, true);
      for (const Finding& variant : entry.finding.variants)
        add(variant, entry.last_run, entry, false);
    }
    for (auto& [turn, core] : by_turn_) agenda_.cores.push_back(std::move(core));
    return std::move(agenda_);
  }

 private:
  /// Whether it is closed, is a variant, and takes a timeout to ask; and the run that last asked.
  using Turn = std::tuple<bool, bool, bool, std::size_t>;

  void add(const Finding& core, std::size_t run, const RegisterEntry& entry, bool is_head) {
    const bool closed = entry.state >= FindingState::fixed;
    std::optional<CoreRecord> record = record_of(core, run);
    if (core.core.empty()) {
      agenda_.inputs.push_back({deciding_part(core.vote.example), tries_for(core.confirmation)});
      // What all accepted needs a core once one of them refuses it. A ruled input needs none.
      const bool stays_listed = !core.vector.empty() || !core.ruling ||
                                (core.ruling->source == Ruling::Source::person &&
                                 core.ruling->scope != Ruling::Scope::inputs);
      if (!stays_listed)
        record = CoreRecord{.smallest = core.vote.example, .original = core.original};
    }
    if (!record) return;
    const bool has_new_parts = add_default_parts(*record, parts_);
    const Turn turn{closed, !is_head, has_status(core.vote.example.signature, Status::timeout),
                    run};
    std::string id = core.group.empty() ? entry.finding.id : core.group;
    const MemberList suspects = dissenters(record->smallest.signature);
    if (record->shared && core.implementation) {
      // Each member's part in a shared core goes on as a finding of its own.
      const bool dissents = contains(suspects_in(record->smallest.signature), *core.implementation);
      if (dissents) id = entry.finding.id;
      if (dissents || !suspects.empty())
        record->owner = dissents ? *core.implementation : suspects[0];
    }
    const std::vector<Member>& then = history_.runs[run].info.members;
    if (record->owner && !find_member(live_.members, then[*record->owner].name)) return;
    std::vector<Alias> aliases{{"", id, true}};
    for (const std::string& former : core.former_ids) {
      if (former != id) aliases.push_back({"", former});
    }
    by_turn_.emplace(turn,
                     EarlierCore{for_members(std::move(*record), then, live_.members, *live_.judge),
                                 std::move(aliases), closed, is_avoided(core), has_new_parts});
  }

  bool is_avoided(const Finding& core) const {
    const std::vector<std::string>& rules = core.description.rules;
    return std::ranges::find_first_of(avoided_, rules, names_rule) != avoided_.end();
  }

  std::optional<CoreRecord> record_of(const Finding& core, std::size_t run) {
    if (!records_.contains(run)) {
      auto& by_id = records_[run];
      for (CoreRecord& record : load_cores(store_, run_ids_[history_.runs[run].number - 1])) {
        const std::string id = record.id;
        by_id.emplace(id, std::move(record));
      }
    }
    const auto found = records_[run].find(core.core);
    return found == records_[run].end() ? std::nullopt : std::optional(found->second);
  }

  const Register& history_;
  const LivePanel& live_;
  const std::vector<PartConfig>& parts_;
  Store& store_;
  std::vector<RunId> run_ids_;
  std::vector<std::string> avoided_;
  std::map<std::size_t, std::map<std::string, CoreRecord>> records_;
  std::multimap<Turn, EarlierCore> by_turn_;
  Agenda agenda_;
};

/// So that a failed vector, or a ruled input, is listed with the bug that it shows.
void submit_asked_inputs(const Rulebook& rulebook, Triage& triage, Store& store, RunId run) {
  std::set<std::string> traced;
  for (const Alias& alias : load_aliases(store, run)) traced.insert(alias.id);
  for (RuledInput& input : load_ruled_inputs(store, run)) {
    const std::string id = id_of_input(input.example.subject);
    if (!input.example.signature.divergent() || traced.contains(id)) continue;
    const Finding ruled = rulebook.decide_alone(input.example);
    // The vote on its core would blame whoever follows the vector.
    if (ruled.vote.verdict.doubts_vector) continue;
    std::vector<Alias> aliases{{"", id}};
    for (const FiledRuling& ruling : rulebook.rulings()) {
      if (ruling.scope == Ruling::Scope::input && ruling.finding != id &&
          same_input(ruling.subject, input.example.subject)) {
        aliases.push_back({"", ruling.finding});
      }
    }
    const bool is_wrong = ruled.vote.verdict.open() && ruled.vote.verdict.ruled();
    if (aliases.size() > 1 || is_wrong || !ruled.vector_failures.empty()) {
      triage.submit(std::move(input.example), aliases);
    }
  }
}

}  // namespace

void recheck_findings(const LivePanel& live, const Spec& spec, const Generators& generators,
                      const TriageSettings& settings, Store& store, RunId run,
                      std::optional<double> seconds) {
  const Agenda agenda =
      AgendaMaker(load_register_before(store, run, spec), live, spec, store, run).make();
  const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
  Triage triage(live.roster, *live.judge, generators, settings, &interrupted());
  triage.load(store, run);
  submit_asked_inputs(rulebook, triage, store, run);

  StepTimer time("asking the earlier findings again", agenda.cores.size() + agenda.inputs.size(),
                 seconds);
  bool complete = store_asked_inputs(live, rulebook, agenda.inputs, time, store, run);
  triage.experiments().hurry = [&] { return time.stop().load(); };
  Rechecker rechecker(triage, store, run);
  try {
    for (const EarlierCore& core : agenda.cores) {
      if (!time.stop()) rechecker.ask_again(core);
      complete &= core.closed || !time.stop();
      time.count(0, 1);
    }
    trace_ruled_findings(triage, spec.rulings());
  } catch (const TriageStopped&) {
    complete = false;
  }
  triage.save(store, run);
  remove_notice(store, run, out_of_time);
  if (!complete && !interrupted()) add_notice(store, run, out_of_time);
  store.commit();
}

}  // namespace outvote
