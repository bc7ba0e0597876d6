#include "oracle/baseline/comparison.h"

#include <algorithm>
#include <set>

#include "core/model/dissent.h"
#include "core/secrets/secrets.h"
#include "core/store/cores.h"
#include "core/store/evidence.h"
#include "oracle/baseline/comparer.h"
#include "oracle/baseline/shorten.h"
#include "oracle/spec/scoring.h"

namespace outvote {
namespace {

std::vector<BuildChange> changes_of(std::size_t member, Store& store, RunId run) {
  std::vector<BuildChange> changes = load_changes(store, run);
  std::erase_if(changes, [&](const BuildChange& change) { return change.member != member; });
  return changes;
}

/// The comparison with one baseline after the campaign.
class Closing {
 public:
  Closing(const Spec& spec, BaselineBuild& build, Store& store, RunId run)
      : spec_(spec),
        build_(build),
        member_(build.member()),
        store_(store),
        run_(run),
        cores_(load_cores(store, run)) {
    const std::vector<Baseline> baselines = load_baselines(store, run);
    baseline_ = *std::ranges::find(baselines, member_, &Baseline::member);
    for (const Tally& tally : load_tallies(store, run)) {
      if (!tally.signature.unasked(member_)) given_ += tally.cases;
      if (!is_unanimous(tally.signature)) contested_ += tally.cases;
    }
  }

  void run(const Generators& generators, bool anew) {
    std::vector<Example> again;
    for (BuildChange& change : changes_of(member_, store_, run_)) {
      if (!change.confirmed || anew || change.before == Signature()) {
        again.push_back(std::move(change.example));
      } else if (weigh(change, build_.rulebook()) == Direction::worse) {
        evidence_.changes.push_back(std::move(change));
      }
    }
    build_.changes_kept = 0;
    build_.has_regressed = !evidence_.changes.empty();
    compare_known_inputs(build_.has_regressed || !again.empty());
    comparer_.compare(without_masked(std::move(again)), evidence_);
    if (anew || baseline_.compared < given_) catch_up();
    shorten_regressions(spec_, build_, generators, cores_, evidence_.changes, store_, run_);

    baseline_.is_closed = spec_.vector_trouble().empty();
    save_baseline(store_, run_, baseline_);
    remove_changes(store_, run_, member_);
    add_evidence(store_, run_, evidence_);
  }

 private:
  /// An old hang takes long to ask again, so that is done only if something has changed.
  void compare_known_inputs(bool with_hangs) {
    std::vector<Case> cases;
    for (const CoreRecord& core : cores_) {
      const Signature& vote = core.smallest.signature;
      if (with_hangs || vote.status(member_) != Status::timeout)
        cases.push_back(deciding_part(core.smallest));
    }
    for (const RuledInput& input : load_asked_inputs(store_, run_, spec_)) {
      cases.push_back(input.example.subject);
    }
    // Each finding that has regressed is to be marked so.
    comparer_.thorough = true;
    comparer_.compare(without_repeats(std::move(cases)), evidence_);
    comparer_.thorough = false;

    cases.clear();
    for (const Ruling& ruling : spec_.rulings()) {
      if (ruling.scope != Ruling::Scope::inputs) cases.push_back(ruling.subject);
    }
    for (std::size_t index = 0; index < spec_.vectors().size(); ++index)
      cases.push_back(spec_.vectors().at(index)->subject);
    comparer_.compare(without_repeats(std::move(cases)), evidence_);
  }

  /// The baseline has missed some of the campaign. It can make up for that if all the contested
  /// cases were kept, since on any other the member has the whole panel behind it.
  void catch_up() {
    if (baseline_.compared < given_) {
      std::vector<Example> unsteady;
      for (const Lapse& lapse : load_lapses(store_, run_)) {
        if (lapse.kind == Lapse::Kind::wrong && lapse.member == member_)
          unsteady.push_back(lapse.example);
      }
      for (const CoreRecord& core : cores_) {
        if (contains(core.confirmation.inconsistent, member_)) unsteady.push_back(core.original);
      }
      comparer_.compare(without_masked(std::move(unsteady)), evidence_);
    }
    std::vector<Case> cases;
    for (ContestedCase& one : load_contested(store_, run_)) cases.push_back(std::move(one.subject));
    if (cases.size() >= contested_)
      baseline_ = {member_, baseline_.build, baseline_.version, given_};
    comparer_.compare(without_repeats(std::move(cases)), evidence_);
  }

  std::vector<Case> without_repeats(std::vector<Case> cases) {
    std::erase_if(cases, [&](const Case& one) { return !asked_.insert(input_key(one)).second; });
    return cases;
  }

  /// A stored answer may have been masked, and is then asked for again.
  static std::vector<Example> without_masked(std::vector<Example> examples) {
    for (Example& example : examples) {
      for (Answer& answer : example.answers) {
        if (holds_mask(answer.value)) answer = {};
      }
    }
    return examples;
  }

  const Spec& spec_;
  BaselineBuild& build_;
  const std::size_t member_;
  Store& store_;
  const RunId run_;
  const std::vector<CoreRecord> cores_;
  BuildComparer comparer_{build_};
  Baseline baseline_;
  std::uint64_t given_ = 0;
  std::uint64_t contested_ = 0;
  std::set<std::uint64_t> asked_;
  Evidence evidence_;
};

}  // namespace

BaselineComparison::BaselineComparison(const Spec& spec, const LivePanel& live,
                                       const std::vector<EarlierBuild>& builds)
    : spec_(spec) {
  for (const auto& [name, build] : builds) {
    builds_.emplace_back(spec, live, Swap{name, build, "--baseline"});
  }
}

void BaselineComparison::open(Store& store, RunId run) const {
  const std::vector<Baseline> stored = load_baselines(store, run);
  for (const BaselineBuild& build : builds_) {
    const Baseline wanted = build.described();
    const auto is_it = [&](const Baseline& one) {
      return one.member == wanted.member && one.build == wanted.build &&
             one.version == wanted.version;
    };
    if (const auto same = std::ranges::find_if(stored, is_it); same != stored.end()) {
      save_baseline(store, run,
                    {same->member, same->build, same->version, same->compared, same->unexamined});
      continue;
    }
    Evidence candidates{.changes = changes_of(wanted.member, store, run)};
    for (BuildChange& change : candidates.changes) {
      change.baseline = {};
      change.confirmed = false;
    }
    remove_changes(store, run, wanted.member);
    remove_baseline_lapses(store, run, wanted.member);
    add_evidence(store, run, candidates);
    save_baseline(store, run, wanted);
  }
}

std::vector<std::unique_ptr<Comparer>> BaselineComparison::make_comparers() {
  std::vector<std::unique_ptr<Comparer>> comparers;
  comparers.reserve(builds_.size());
  for (BaselineBuild& build : builds_) comparers.push_back(std::make_unique<BuildComparer>(build));
  return comparers;
}

void BaselineComparison::close(const Generators& generators, Store& store, RunId run) {
  for (BaselineBuild& build : builds_) Closing(spec_, build, store, run).run(generators, false);
  store.commit();
}

void BaselineComparison::compare_anew(Store& store, RunId run) {
  open(store, run);
  for (BaselineBuild& build : builds_)
    Closing(spec_, build, store, run).run(spec_.languages(), true);
  store.commit();
}

LivePanel start_members_of(const RunInfo& run, PanelConfig panel) {
  std::vector<std::string> names;
  names.reserve(run.members.size());
  for (const Member& member : run.members) names.push_back(member.name);
  keep_only(panel, names);
  LivePanel live(panel);
  const auto build_of = [](const Member& member) { return std::tie(member.name, member.version); };
  if (!std::ranges::equal(live.members, run.members, {}, build_of, build_of)) {
    throw Error("the implementations here are not the builds that the run had");
  }
  return live;
}

}  // namespace outvote
