#include "oracle/register/rechecker.h"

#include <algorithm>

#include "core/model/dissent.h"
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

Rechecker::Rechecker(Triage& triage, Store& store, RunId run)
    : triage_(triage),
      experiments_(triage.experiments()),
      judge_(experiments_.judge()),
      store_(store),
      run_(run) {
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
  const Transcript own = experiments_.transcripts({&subject, 1}, stateful[0])[0];
  return experiments_.example_with(subject, stateful[0], own);
}

void Rechecker::ask_again(const EarlierCore& core) {
  const CoreRecord& record = core.record;
  if (triage_.catalog().find(record.id)) return carry(record, core);
  if (record.confirmation.stability == Stability::flaky) return ask_flaky(core);

  Example now = experiments_.ask(deciding_part(record.smallest));
  if (core.closed && !now.signature.divergent()) return;
  // What the processes ran before may hide a fault, or be behind one.
  if (const MemberList changed = changed_members(record.smallest, now, judge_); !changed.empty()) {
    now = ask_afresh(record, changed);
    if (record.owner && contains(changed, *record.owner)) ask_original(core);
  }
  if (!now.signature.divergent()) return note_answers(core, now, 1);
  if (core.avoided) return;
  std::optional<CoreRecord> same = with_answers(record, now, judge_);
  // Triage would need the cases that ran before a stateful core to find it again.
  const bool is_whole =
      (record.trigger && record.minimal && !record.shared && !core.has_new_parts) ||
      record.confirmation.stability == Stability::stateful;
  const bool is_owners =
      !record.owner || (contains(participants(now.signature), *record.owner) &&
                        !contains(changed_members(record.smallest, now, judge_), *record.owner));
  if (same && is_whole && is_owners) return carry(std::move(*same), core);
  submit(core, std::move(now));
}

void Rechecker::ask_original(const EarlierCore& core) {
  const Case subject = deciding_part(core.record.original);
  if (core.closed || same_input(subject, deciding_part(core.record.smallest))) return;
  note_answers(core, experiments_.ask(subject), 1);
}

void Rechecker::ask_flaky(const EarlierCore& core) {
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
      const std::vector<Transcript> runs = experiments_.transcripts(repeats, member);
      for (const Transcript& run : runs) {
        cut_short = run.empty() || run.back().status == Status::absent;
        if (!first) first = run;
        if (!cut_short && !experiments_.same(*first, run)) other = run;
        if (cut_short || other) return Rerun::Next::stop;
      }
      return Rerun::Next::run;
    });
    if (cut_short || (other && core.avoided)) return;
    if (!other) continue;
    CoreRecord record = core.record;
    record.smallest = experiments_.example_with(subject, member, *other);
    if (!contains(suspects_in(record.smallest.signature), member) ||
        !record.smallest.signature.divergent()) {
      record.smallest = experiments_.example_with(subject, member, *first);
    }
    if (record.smallest.signature.divergent()) carry(std::move(record), core);
    return;
  }
  Example now = experiments_.ask(subject);
  if (!now.signature.divergent()) return note_answers(core, now, tries);
  if (!core.avoided) submit(core, std::move(now));
}

void Rechecker::submit(const EarlierCore& core, Example now) {
  const CoreRecord& earlier = core.record;
  note_answers(core, now, 1);
  // If its owner answers otherwise now, another fault has taken the place of the first.
  const bool goes_on =
      !earlier.owner || !contains(changed_members(earlier.smallest, now, judge_), *earlier.owner);
  if (!now.subject.is_sequence()) {
    now.subject = without_stale_choices(earlier.smallest.subject, triage_.panel().forms.generators);
  }
  triage_.submit(std::move(now), goes_on ? core.aliases : std::vector<Alias>(), earlier.owner);
}

void Rechecker::carry(CoreRecord record, const EarlierCore& core) {
  CoreRef known = triage_.catalog().find(record.id);
  if (!known) {
    record.first_seen = 0;
    record.shared = false;
    if (record.trigger && record.trigger->near_miss) {
      std::optional<Example>& near_miss = record.trigger->near_miss;
      near_miss = experiments_.ask(near_miss->subject);
      if (signature_without(*near_miss, record.set_aside).divergent()) near_miss.reset();
    }
    known = triage_.catalog().admit(std::move(record)).core;
  }
  for (const Alias& alias : known ? core.aliases : std::vector<Alias>()) {
    triage_.catalog().add_alias({known->id(), alias.id, alias.kept});
  }
}

void Rechecker::note_answers(const EarlierCore& core, const Example& now, std::uint32_t tries) {
  const bool flaky = core.record.confirmation.stability == Stability::flaky;
  // A ruling's input has been asked already, but perhaps too seldom for a flaky fault.
  const bool is_news = asked_.insert(input_key(now.subject)).second || (flaky && tries > 1);
  if (core.closed || !is_news) return;
  const std::uint32_t failures = now.signature.divergent() ? tries : 0;
  add_ruled_input(store_, run_, {now, {Stability::repeatable, tries, failures}});
}

}  // namespace outvote
