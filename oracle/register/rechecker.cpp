#include "oracle/register/rechecker.h"

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"
#include "core/store/cores.h"
#include "core/store/reviews.h"
#include "oracle/rulings/carry.h"
#include "voting/register/fix_evidence.h"

namespace outvote {
namespace {

/// Some answers vary from process to process, and others within one.
constexpr std::size_t runs_per_process = 3;
/// The campaign will meet it again if it is back.
constexpr std::uint32_t tries_once_fixed = 2;

/// The choices stand for the input only under the generator that made it, as it was then.
Case without_stale_choices(Case subject, const Generators& generators) {
  if (!subject.generator) return subject;
  Case again = subject;
  if (*subject.generator >= generators.size() ||
      !generators[*subject.generator]->generate({&again, 1}, nullptr) ||
      again.input != subject.input) {
    subject.generator.reset();
    subject.choices.clear();
  }
  return subject;
}

}  // namespace

Rechecker::Rechecker(Experiments& experiments, Store& store, RunId run)
    : experiments_(experiments),
      judge_(experiments.judge()),
      store_(store),
      run_(run),
      catalog_(experiments.members(), judge_, load_cores(store, run)) {
  for (const CoreRecord& record : load_cores(store, run)) stored_.insert(record.id);
  for (const RuledInput& input : load_ruled_inputs(store, run)) {
    asked_.insert(input_key(input.example.subject));
  }
}

Example Rechecker::ask_afresh(const CoreRecord& record, const MemberList& who) {
  const Case subject = deciding_part(record.smallest);
  const MemberList& stateful = record.confirmation.inconsistent;
  experiments_.refresh(subject.is_sequence() ? experiments_.everyone() : who);
  if (stateful.empty()) return experiments_.ask(subject, experiments_.everyone(), retry_patience);
  // Its first steps only build up the state, and the members may well differ on those.
  const Transcript own = experiments_.transcripts({&subject, 1}, {stateful[0]})[0][0];
  return experiments_.example_with(subject, stateful[0], own);
}

std::optional<Example> Rechecker::ask_again(const EarlierCore& core) {
  const CoreRecord& record = core.record;
  if (stored_.contains(record.id)) {
    add_filing(store_, run_, record.id, core.finding);
    return std::nullopt;
  }
  if (record.confirmation.stability == Stability::flaky) return ask_flaky(core);

  Example now = experiments_.ask(deciding_part(record.smallest));
  if (core.closed && !now.signature.divergent()) return std::nullopt;
  // What the processes ran before may hide a fault, or be behind one.
  if (const MemberList changed = changed_members(record.smallest, now, judge_); !changed.empty()) {
    now = ask_afresh(record, changed);
  }
  const bool is_core = record.trigger && record.minimal;
  if (!now.signature.divergent()) {
    note_answers(core, now, 1);
  } else if (core.avoided) {
    return std::nullopt;
  } else if (std::optional<CoreRecord> same = with_answers(record, now, judge_); same && is_core) {
    carry(std::move(*same), core.finding);
  } else {
    return now;
  }
  return std::nullopt;
}

std::optional<Example> Rechecker::ask_flaky(const EarlierCore& core) {
  const Case subject = deciding_part(core.record.smallest);
  const std::vector<Case> repeats(runs_per_process, subject);
  const std::uint32_t tries = core.closed ? tries_once_fixed : tries_for(core.record.confirmation);
  for (const std::size_t member : core.record.confirmation.inconsistent) {
    std::optional<Transcript> first;
    std::optional<Transcript> other;
    bool cut_short = false;
    experiments_.rerun({.processes = tries, .fresh = {member}}, [&](Rerun::Try) {
      cut_short = experiments_.hurried();
      if (cut_short) return Rerun::Next::stop;
      const std::vector<Transcript> runs = experiments_.transcripts(repeats, {member})[0];
      for (const Transcript& run : runs) {
        cut_short = run.empty() || run.back().status == Status::absent;
        if (!first) first = run;
        if (!cut_short && !experiments_.same(*first, run)) other = run;
        if (cut_short || other) return Rerun::Next::stop;
      }
      return Rerun::Next::run;
    });
    if (cut_short || (other && core.avoided)) return std::nullopt;
    if (!other) continue;
    CoreRecord record = core.record;
    record.smallest = experiments_.example_with(subject, member, *other);
    if (!contains(suspects_in(record.smallest.signature), member) ||
        !record.smallest.signature.divergent()) {
      record.smallest = experiments_.example_with(subject, member, *first);
    }
    if (record.smallest.signature.divergent()) carry(std::move(record), core.finding);
    return std::nullopt;
  }
  Example now = experiments_.ask(subject);
  if (now.signature.divergent()) return core.avoided ? std::nullopt : std::optional(now);
  note_answers(core, now, tries);
  return std::nullopt;
}

bool Rechecker::examine_anew(const EarlierCore& core, const Example& now) {
  const CoreRecord& earlier = core.record;
  const QueuedCase queued{
      {without_stale_choices(earlier.smallest.subject, experiments_.generators()),
       {now.signature},
       0,
       QueuedCase::Origin::corpus}};
  const Examination result = examine(experiments_, catalog_, queued);
  save_news();
  bool filed = false;
  for (const CoreRef& found : result.cores) {
    if (!goes_on_in(*found, earlier, now)) continue;
    filed = true;
    if (earlier.trigger) {
      add_filing(store_, run_, found->id, core.finding);
    } else {
      add_former_id(store_, run_, found->id, core.finding);
    }
  }
  const bool ended =
      result.explanation.outcome == Explanation::Outcome::traced && !result.postponed;
  if (ended) note_answers(core, now, 1);
  if (ended || filed || earlier.id.empty()) return ended || filed;
  // It stays listed as it was, if that is all that the time allows.
  std::optional<CoreRecord> same = with_answers(earlier, now, judge_);
  if (same) carry(std::move(*same), core.finding);
  return same.has_value();
}

/// The input may have gained a second fault, or have had one put in the place of the first.
bool Rechecker::goes_on_in(const KnownCore& found, const CoreRecord& earlier,
                           const Example& now) const {
  const Signature before = effective_signature(earlier, judge_);
  const MemberList changed = changed_members(earlier.smallest, now, judge_);
  const bool same_place = earlier.trigger && earlier.trigger->place == found.place;
  return std::ranges::any_of(suspects_in(found.signature), [&](std::size_t member) {
    if (before.divergent() && !contains(suspects_in(before), member)) return false;
    if (same_place) return before.status(member) == found.signature.status(member);
    return !contains(changed, member) && (has_lead(camps_of(before)) || !earlier.minimal);
  });
}

void Rechecker::carry(CoreRecord record, const std::string& finding) {
  record.first_seen = 0;
  if (record.trigger && record.trigger->near_miss) {
    std::optional<Example>& near_miss = record.trigger->near_miss;
    near_miss = experiments_.ask(near_miss->subject);
    if (signature_without(*near_miss, record.set_aside, judge_).divergent()) near_miss.reset();
  }
  std::string id = record.id;
  if (!record.trigger) {
    if (stored_.insert(id).second) add_core(store_, run_, record);
  } else if (const CoreRef core = catalog_.admit(std::move(record))) {
    id = core->id;
    save_news();
  }
  add_filing(store_, run_, id, finding);
}

void Rechecker::note_answers(const EarlierCore& core, const Example& now, std::uint32_t tries) {
  const bool flaky = core.record.confirmation.stability == Stability::flaky;
  // A ruling's input has been asked already, but perhaps too seldom for a flaky fault.
  const bool is_news = asked_.insert(input_key(now.subject)).second || (flaky && tries > 1);
  if (core.closed || !is_news) return;
  const std::uint32_t failures = now.signature.divergent() ? tries : 0;
  add_ruled_input(store_, run_, {now, {Stability::repeatable, tries, failures}});
}

void Rechecker::save_news() {
  const Catalog::News news = catalog_.take_news();
  for (const CoreRecord& record : news.cores) {
    if (stored_.insert(record.id).second) add_core(store_, run_, record);
  }
  for (const std::string& notice : news.notices) add_notice(store_, run_, notice);
}

}  // namespace outvote
