#include "core/triage/tracer.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/triage/generalise/generalise.h"
#include "core/triage/neighbours.h"
#include "core/triage/shrink.h"

namespace outvote {
namespace {

/// A core's neighbours are traced, and theirs, but no further.
constexpr std::size_t most_depth = 2;
/// Of each kind: failing, cured and refused. Three times as many find a fault no more often.
constexpr std::size_t most_neighbours = 12;

/// Whether a vote that blames nobody shows how `majority` came to outvote the member elsewhere.
bool splits_majority(const Signature& signature, std::size_t member, const MemberList& majority) {
  return majority.empty() || std::ranges::any_of(majority, [&](std::size_t other) {
           return together(signature, member, other);
         });
}

/// Whether they differ in just one of several bytes, a sign, as two kinds of bullet do, and the
/// same change cures both.
bool are_siblings(const KnownCore& a, const KnownCore& b) {
  const BytesView one = a.record.smallest.subject.input;
  const BytesView other = b.record.smallest.subject.input;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
  return one.size() == other.size() && one.size() > 2 && at < one.size() &&
         one.substr(at + 1) == other.substr(at + 1) && !is_alphanumeric(one[at]) &&
         !is_alphanumeric(other[at]) && !b.pattern.repairs.empty() &&
         a.pattern.repairs[0] == b.pattern.repairs[0] &&
         a.pattern.needs[a.pattern.repairs[0].need].rule.empty();
}

/// The one of the pair that the core is the fault of. Nothing if the vote blames neither.
std::optional<std::size_t> owner_among(Pair pair, const Signature& signature,
                                       const Verdict& verdict) {
  for (const std::size_t member : {pair.member, pair.witness}) {
    if (failed(signature.status(member))) return member;
  }
  for (const std::size_t member : {pair.member, pair.witness}) {
    if (verdict.blames(member)) return member;
  }
  return std::nullopt;
}

}  // namespace

Cores cores_for(const Cores& cores, Pair pair, const MemberList& majority) {
  Cores usable;
  std::ranges::copy_if(cores, std::back_inserter(usable), [&](const CoreRef& core) {
    if (core->record.owner) return contains(pair.both(), *core->record.owner);
    return core->blames(pair.member) || splits_majority(core->signature, pair.member, majority);
  });
  return usable;
}

Cores Tracer::trace(const Example& met, Pair pair, const MemberList& majority) {
  original_ = &met.subject;
  const Split whole = split_of(experiments_, met, pair);
  const bool is_thorough = depth_ == 0 && queued_.thorough;
  // A case from outside must keep its own fault, for which a telling reason is guard enough.
  const bool may_slide = (queued_.origin != QueuedCase::Origin::triage || is_thorough) &&
                         depth_ == 0 && !catalog_.reasons()->names_the_fault(whole.symptom);
  Cores traced;
  // Each round reduces what is left of the case once the known faults are repaired.
  for (int round = 0;; ++round) {
    Patient patient{&whole, cores_for(*catalog_.cores(), pair, majority)};
    heal(experiments_, {&patient, 1});
    if (patient.cure && (round > 0 || !is_thorough)) {
      std::erase(traced, patient.cure);
      traced.insert(traced.begin(), patient.cure);
      break;
    }
    if (round > 0 && experiments_.spent()) break;
    cure_ = patient.cure;
    const bool is_peeled =
        patient.rest && !cure_ && !queued_.like && experiments_.valid(patient.rest->subject);
    Cores known = may_slide ? patient.cores : Cores();
    // If it slides into another's fault, the member is held against the next witness.
    if (!majority.empty())
      std::erase_if(known, [&](const CoreRef& core) { return !core->blames(pair.member); });
    bool is_news = false;
    for (const CoreRef& core : isolate(is_peeled ? *patient.rest : met, pair, majority, known)) {
      if (std::ranges::count(traced, core->id(), &KnownCore::id) > 0) continue;
      // If the first was a slide, it is the later one that the case holds.
      const bool holds_first =
          traced.empty() || traced[0]->pattern.match(whole.tree) != Match::none;
      traced.insert(holds_first ? traced.end() : traced.begin(), core);
      is_news |= core->record.minimal && core->record.cured_with.empty() &&
                 std::ranges::count(patient.cores, core->id(), &KnownCore::id) == 0;
    }
    if (!is_news || !may_slide) break;
  }
  return traced;
}

Cores Tracer::isolate(const Example& met, Pair pair, const MemberList& majority,
                      const Cores& known) {
  const Judge& judge = experiments_.judge();
  CoreRef like = depth_ == 0 ? queued_.like : nullptr;
  ShrinkLimits limits{.known = known, .keeps = depth_ == 0 ? queued_.keeps : nullptr};
  auto [reduction, barred, kept_reason] = shrink(experiments_, met, pair, limits);
  if (cure_ && depth_ == 0 && !reduction.minimal) return {cure_};
  Example core = experiments_.vote_on(reduction.smallest);
  const auto is_outvoted = [&](const Example& example) {
    return judge.decide(example.signature).blames(pair.member);
  };
  if (barred) found_.met.push_back(experiments_.vote_on(*barred));
  if (barred && reduction.minimal) {
    const Case free = shrink(experiments_, core, pair, {}).reduction.smallest;
    const auto is_reached = [&](const CoreRef& other) { return other->is_of(free); };
    const auto reached = std::ranges::find_if(known, is_reached);
    // Its reason alone does not show that it is another bug, so it is a variant.
    if (kept_reason && reached != known.end() &&
        (*reached)->pattern.match(experiments_.tree_of(core.subject)) != Match::none)
      like = *reached;
    // The bar may have kept together the faults of several others, which outvote a sound member.
    const Example plainer = experiments_.vote_on(free);
    if (is_outvoted(core) && !is_outvoted(plainer)) {
      if (std::optional<Cores> within = trace_within(core, plainer, pair)) return *within;
    }
  }
  // On the way, a third member may have gone wrong too, and left the vote without a majority.
  if (!judge.decide(core.signature).winner &&
      !splits_majority(core.signature, pair.member, majority) &&
      answered(core.signature.status(pair.member)) && core.subject.input != met.subject.input) {
    limits.stays_outvoted = true;
    reduction = shrink(experiments_, met, pair, limits).reduction;
    core = experiments_.vote_on(reduction.smallest);
  }
  if (!separates(core.signature, pair)) throw NotRepeated{};

  const Split split = split_of(experiments_, core, pair);
  // What only keeps a core's spelling may have slid into another fault.
  if (limits.keeps && !queued_.runs_other_code && !heal(experiments_, split, {like})) return {like};
  Cores cured_with;
  for (const CoreRef& other : cores_for(*catalog_.cores(), pair, majority)) {
    const Match match = fit(experiments_, *other, split);
    if (match == Match::none) continue;
    if (other->is_of(core.subject)) return {other};
    if (!reduction.minimal) continue;
    if (all_repairs_cure(experiments_, *other, split)) {
      cured_with.insert(cured_with.begin(), other);
    } else if (match == Match::firm && !split.tree.is_typed() &&
               heal(experiments_, split, {other})) {
      cured_with.push_back(other);
    }
  }
  if (!reduction.minimal && experiments_.hurried() && (depth_ > 0 || !must_list_)) {
    throw Postponed{core.subject};
  }
  if (like) cured_with = {like};
  return establish(std::move(core), split, reduction, std::move(cured_with));
}

Cores Tracer::establish(Example core, const Split& split, const Reduction& reduction,
                        Cores cured_with) {
  const Judge& judge = experiments_.judge();
  Pair pair = split.pair;
  Generalisation general;
  if (reduction.minimal && !split.tree.is_sealed()) {
    // Cut as text, it may be past its generator's telling, and rules say more than bytes do.
    const Split made{experiments_.tree_of(reduction.last_generated), pair, split.symptom};
    const bool has_rules = !made.tree.rules(0).empty();
    general = generalise(experiments_, has_rules ? made : split, core);
  }
  std::erase_if(cured_with,
                [&](auto& other) { return general.pattern.is_apart_from(other->pattern); });
  // It may hold two faults, so it joins one finding, and does not make one of two.
  cured_with.resize(std::min<std::size_t>(cured_with.size(), 1));
  if (depth_ < most_depth && !judge.decide(core.signature).winner) {
    // Another's fault may happen to agree with this one on just this input.
    if (std::optional<Example> plain = find_decisive(experiments_, split, general.showing)) {
      found_.met.push_back(core);
      const Reduction instead{plain->subject, plain->subject, reduction.tries, true};
      return establish(*plain, split_of(experiments_, *plain, pair), instead, {});
    }
  }
  const Neighbours neighbours = vote_on_neighbours(experiments_, split, general.near_misses);

  CoreRecord record{
      .smallest = std::move(core), .minimal = reduction.minimal, .first_seen = queued_.seconds};
  const Example& smallest = record.smallest;
  const bool fails = failed(split.symptom.own) || failed(split.symptom.other);
  // A crash or a hang is its owner's whatever else the case holds.
  if (!fails && !record.minimal && rests_on_strays(experiments_, smallest, pair, neighbours)) {
    throw Postponed{smallest.subject};
  }
  if (!fails && record.minimal && depth_ < most_depth) {
    record.set_aside = find_set_aside(experiments_, smallest, pair, neighbours,
                                      std::bind_front(&Tracer::trace_aside, this));
  }
  const Signature signature = effective_signature(record);
  const Verdict verdict = judge.decide(signature);
  record.owner = owner_among(pair, signature, verdict);
  if (!fails && verdict.blames(pair.witness) && verdict.winner && depth_ < most_depth) {
    // The core may hold a fault of each, or the member's own may be what outvotes the witness. So
    // the one that is blamed is held against a third.
    const std::size_t blamed = verdict.blames(pair.member) ? pair.member : pair.witness;
    MemberList thirds = verdict.camps[*verdict.winner].members;
    std::erase(thirds, pair.member);
    if (!thirds.empty()) {
      if (blamed == pair.member) found_.met.push_back(smallest);
      return trace_aside(smallest, {blamed, experiments_.soundest(thirds)});
    }
  }
  // A crash beside a question is a finding of its own.
  if (!record.owner) record.set_aside = united(record.set_aside, verdict.outliers);
  if (record.owner == pair.witness) pair = {pair.witness, pair.member};
  if (!fails && record.owner) {
    const Example* cut = find_allies(experiments_, smallest, pair, neighbours);
    if (auto within = cut ? trace_within(smallest, *cut, pair) : std::nullopt) return *within;
  }

  // What the others say depends on who they are, so only the owner's own words are in its ids.
  const Symptom symptom = symptom_of(judge, smallest, pair);
  const std::string how =
      !record.owner ? ""
                    : fmt::format("{} {}\n", to_string(symptom.own),
                                  symptom.speaker == pair.member ? lasting_reason(symptom) : "");
  record.id = id_of({party_of(record, experiments_.panel().members), how, smallest.subject.input});
  if (CoreRef same = catalog_.find(record.id)) return {std::move(same)};
  const Bytes place = general.place.empty() ? "" : how + general.place;
  for (const CoreRef& other : queued_.keeps ? Cores() : cured_with) {
    // It differs from that core only where both are free, and so would show nothing new.
    if (other->record.owner == record.owner && other->record.trigger->place == place &&
        other->pattern.match(split.tree) == Match::firm &&
        (!split.tree.is_typed() ||
         has_same_words(symptom_of(judge, other->record.smallest, pair), symptom)))
      return {other};
  }

  record.original = experiments_.vote_on(*original_);
  if (record.owner) record.neighbourhood = neighbourhood_in(general);
  record.description = experiments_.describe(reduction.last_generated);
  record.description.rendering = experiments_.describe(smallest.subject).rendering;
  record.trigger = Trigger{general.text, place, encode(general.pattern),
                           find_near_miss(experiments_, neighbours, record.set_aside)};
  std::ranges::move(cured_by({record, signature, verdict, general.pattern}, pair),
                    std::back_inserter(cured_with));
  for (const CoreRef& other : cured_with) {
    if (other->record.owner == record.owner) record.cured_with.push_back(other->id());
  }
  if (record.minimal) note_leads(smallest, general, neighbours);
  CoreRef added = admit(std::move(record), pair);
  return added ? Cores{std::move(added)} : Cores();
}

Neighbourhood Tracer::neighbourhood_in(const Generalisation& general) const {
  std::vector<Case> failing = general.showing;
  // `2.0.0 < 2.2.1` is a neighbour of `2.2.0 < 2.2.1`, but fails for the fault that hid this one.
  if (queued_.runs_other_code && depth_ == 0) {
    std::erase_if(failing,
                  [&](const Case& one) { return !queued_.keeps(experiments_.tree_of(one)); });
  }
  // Most small changes make both refuse, and those show little of the code that follows a parse.
  const std::span<const Case> passing = general.near_misses;
  Neighbourhood found{some_inputs_of(failing, most_neighbours),
                      some_inputs_of(passing.first(general.cures), most_neighbours)};
  std::ranges::move(some_inputs_of(passing.subspan(general.cures), most_neighbours),
                    std::back_inserter(found.passing));
  return found;
}

void Tracer::note_leads(const Example& core, const Generalisation& general,
                        const Neighbours& neighbours) {
  found_.met.push_back(core);
  for (const auto& [other, stray] : general.strays)
    found_.met.push_back(experiments_.vote_on(stray));
  const auto diverges = [](const Example& one) { return one.signature.divergent(); };
  std::ranges::copy_if(neighbours.cuts, std::back_inserter(found_.met), diverges);
  std::ranges::copy_if(neighbours.near_misses, std::back_inserter(found_.met), diverges);
}

Cores Tracer::cured_by(const KnownCore& core, Pair pair) {
  Cores cured;
  if (core.pattern.repairs.empty()) return cured;
  const std::shared_ptr<const Cores> all = catalog_.cores();
  for (const CoreRef& other : *all) {
    const CoreRecord& record = other->record;
    // A longer core may hold two faults, and so must not make one finding of two shorter ones.
    if (record.owner != core.record.owner || !record.minimal ||
        record.smallest.subject.input.size() < core.record.smallest.subject.input.size() ||
        !separates(other->signature, pair) || !record.confirmation.shows_at_once()) {
      continue;
    }
    const Split split = split_of(experiments_, record.smallest, pair);
    const bool is_sibling =
        are_siblings(core, *other) &&
        persists(split.symptom, split_of(experiments_, core.record.smallest, pair).symptom, true);
    // Nor must a variant.
    if (is_sibling || (record.cured_with.empty() && !other->pattern.is_apart_from(core.pattern) &&
                       fit(experiments_, core, split) != Match::none &&
                       all_repairs_cure(experiments_, core, split))) {
      cured.push_back(other);
    }
  }
  return cured;
}

CoreRef Tracer::admit(CoreRecord record, Pair pair) {
  UnconfirmedCore core{std::move(record), pair};
  if (queued_.careful || experiments_.keeps_fresh()) {
    confirm(experiments_, {&core, 1});
    if (core.failed) throw NotRepeated{};
  }
  const Catalog::Admission admission =
      catalog_.admit(core.record, queued_.runs_other_code && depth_ == 0);
  if (!admission.is_new) return admission.core;
  found_.new_finding |= admission.is_new_finding && core.record.minimal;
  if (!core.record.minimal && experiments_.hurried()) found_.rough.push_back(admission.core);
  if (core.record.confirmation.stability == Stability::unconfirmed)
    found_.unconfirmed.push_back(std::move(core));
  return admission.core;
}

std::optional<Cores> Tracer::trace_within(const Example& core, const Example& cut, Pair pair) {
  const Cores cores = trace_aside(cut, pair);
  const InputTree tree = experiments_.tree_of(core.subject);
  const auto is_new = [&](const CoreRef& other) { return other->pattern.is_absent_from(tree); };
  return !cores.empty() && std::ranges::all_of(cores, is_new) ? std::nullopt : std::optional(cores);
}

Cores Tracer::trace_aside(const Example& example, Pair pair) {
  if (!experiments_.valid(example.subject)) return {};
  Tracer deeper(*this);
  ++deeper.depth_;
  try {
    return deeper.trace(example, pair);
  } catch (const NotRepeated&) {
    return {};
  }
}

}  // namespace outvote
