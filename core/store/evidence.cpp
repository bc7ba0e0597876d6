#include "core/store/evidence.h"

#include "core/secrets/secrets.h"
#include "core/store/case_columns.h"
#include "core/store/examples.h"

namespace outvote {
namespace {

constexpr std::int64_t most_lapses_alike = 8;

void add_lapse(Store& store, RunId run, const Lapse& lapse) {
  Database& database = store.write();
  if (Rows alike = database.query("like_lapses", run, lapse.kind, lapse.member, lapse.of_baseline);
      alike.one().integer() >= most_lapses_alike) {
    return database.execute("add_to_lapse", alike.integer(), lapse.cases);
  }
  database.execute("add_lapse", add_example(store, lapse.example), run, lapse.kind, lapse.member,
                   lapse.of_baseline, lapse.cases, lapse.number);
}

}  // namespace

void add_evidence(Store& store, RunId run, const Evidence& evidence) {
  for (const Lapse& lapse : evidence.lapses) add_lapse(store, run, lapse);
  for (const auto& [member, example, baseline, before, confirmed] : evidence.changes) {
    store.write().execute("add_change", add_example(store, example), run, member, baseline.status,
                          Blob{hide_secrets(baseline.value, example.subject.input)},
                          Blob{before.bytes()}, confirmed);
  }
  for (const auto& [member, cases] : evidence.unexamined) {
    store.write().execute("add_compared", run, member, 0, cases);
  }
}

std::vector<Lapse> load_lapses(Store& store, RunId run) {
  std::vector<Lapse> lapses;
  for (Rows row = store.read().query("lapses", run); row.next();) {
    Lapse& lapse = lapses.emplace_back(Lapse{row.integer<Lapse::Kind>(), row.integer<std::size_t>(),
                                             load_example(store, row.integer()),
                                             row.integer<std::uint64_t>(), row.integer<bool>()});
    if (!row.skip_null()) lapse.number = row.integer<std::uint64_t>();
    if (lapse.kind >= Lapse::Kind::unexplained || lapse.member >= lapse.example.answers.size()) {
      store.read().fail_as_damaged("a lapse is malformed");
    }
  }
  return lapses;
}

void remove_counted_lapses(Store& store, RunId run, std::uint64_t end) {
  store.write().execute("remove_counted_lapses", run, end);
}

std::vector<BuildChange> load_changes(Store& store, RunId run) {
  std::vector<BuildChange> changes;
  for (Rows row = store.read().query("changes", run); row.next();) {
    const BuildChange& change =
        changes.emplace_back(BuildChange{row.integer<std::size_t>(),
                                         load_example(store, row.integer()),
                                         {row.integer<Status>(), row.bytes()},
                                         Signature(row.bytes()),
                                         row.integer<bool>()});
    const std::size_t members = change.example.answers.size();
    if (change.member >= members || change.baseline.status > Status::absent ||
        (change.before != Signature() &&
         (change.before.size() != members || change.before.bytes().size() <= 2 * members))) {
      store.read().fail_as_damaged("the answer of a baseline is malformed");
    }
  }
  return changes;
}

void remove_changes(Store& store, RunId run, std::size_t member) {
  store.write().execute("remove_changes", run, member);
}

void save_baseline(Store& store, RunId run, const Baseline& baseline) {
  store.write().execute("set_baseline", run, baseline.member, Blob{hide_secrets(baseline.build)},
                        Blob{baseline.version}, baseline.compared, baseline.unexamined,
                        baseline.is_closed);
}

void add_compared(Store& store, RunId run, std::size_t member, std::uint64_t cases) {
  store.write().execute("add_compared", run, member, cases, 0);
}

std::vector<Baseline> load_baselines(Store& store, RunId run) {
  const std::size_t members = load_run(store, run).members.size();
  std::vector<Baseline> baselines;
  for (Rows row = store.read().query("baselines", run); row.next();) {
    baselines.push_back({row.integer<std::size_t>(), row.bytes(), row.bytes(),
                         row.integer<std::uint64_t>(), row.integer<std::uint64_t>(),
                         row.integer<bool>()});
    if (baselines.back().member >= members)
      store.read().fail_as_damaged("a baseline has no member");
  }
  return baselines;
}

void remove_baseline_lapses(Store& store, RunId run, std::size_t member) {
  store.write().execute("remove_baseline_lapses", run, member);
}

void add_contested(Store& store, RunId run, const ContestedCase& contested) {
  const Case& subject = contested.subject;
  store.write().execute("add_contested", run, contested.number, subject.is_sequence(),
                        subject.generator, Blob{subject.choices}, Blob{subject.input});
}

std::vector<ContestedCase> load_contested(Store& store, RunId run) {
  std::vector<ContestedCase> cases;
  for (Rows row = store.read().query("contested", run); row.next();) {
    cases.push_back({row.integer<std::uint64_t>(), read_case_columns(row)});
  }
  return cases;
}

void remove_contested_before(Store& store, RunId run) {
  store.write().execute("remove_old_contested", run);
}

}  // namespace outvote
