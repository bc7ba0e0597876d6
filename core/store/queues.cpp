#include "core/store/queues.h"

#include "core/store/case_columns.h"

namespace outvote {

void add_symptom(Store& store, RunId run, const SymptomTally& counted) {
  const auto& [symptom, tally] = counted;
  store.write().execute("add_symptom", run, Blob{pack_symptom(symptom)},
                        Blob{tally.signature.bytes()}, tally.cases, tally.steered);
}

std::vector<SymptomTally> load_symptoms(Store& store, RunId run) {
  const std::size_t members = load_run(store, run).members.size();
  std::vector<SymptomTally> tallies;
  for (Rows row = store.read().query("symptoms", run); row.next();) {
    tallies.push_back(
        {read_symptom(store.read(), row.bytes(), members),
         {Signature(row.bytes()), row.integer<std::uint64_t>(), row.integer<std::uint64_t>()}});
  }
  return tallies;
}

void add_trace(Store& store, RunId run, const Trace& trace) {
  store.write().execute("add_trace", run, Blob{pack_symptom(trace.symptom)},
                        trace.explanation.outcome, pack_lines(trace.explanation.cores),
                        trace.examined, trace.cases);
}

std::vector<Trace> load_traces(Store& store, RunId run) {
  const std::size_t members = load_run(store, run).members.size();
  std::vector<Trace> traces;
  for (Rows row = store.read().query("traces", run); row.next();) {
    traces.push_back({read_symptom(store.read(), row.bytes(), members),
                      {row.integer<Explanation::Outcome>(), read_lines(row.bytes())},
                      row.integer<std::uint64_t>(),
                      row.integer<std::uint64_t>()});
  }
  return traces;
}

std::int64_t add_pending(Store& store, RunId run, const PendingCase& pending) {
  const Case& subject = pending.example->subject;
  std::string aliases;
  for (const Alias& alias : pending.aliases) aliases += (alias.kept ? '=' : '~') + alias.id + '\n';
  return store.write()
      .query("add_pending", run, Blob{pack_symptom(pending.symptom)},
             Blob{pending.example->signature.bytes()}, pending.seconds, pending.origin, aliases,
             subject.is_sequence(), subject.generator, Blob{subject.choices}, Blob{subject.input})
      .one()
      .integer();
}

void remove_pending(Store& store, std::int64_t row) {
  store.write().execute("remove_pending", row);
}

std::map<std::int64_t, PendingCase> load_pending(Store& store, RunId run) {
  const std::size_t members = load_run(store, run).members.size();
  std::map<std::int64_t, PendingCase> cases;
  for (Rows row = store.read().query("pending", run); row.next();) {
    PendingCase& pending = cases[row.integer()];
    pending.symptom = read_symptom(store.read(), row.bytes(), members);
    Example example{.signature = Signature(row.bytes())};
    check_divergent(store.read(), example.signature);
    if (example.signature.size() != members) {
      store.read().fail_as_damaged("a signature does not fit the panel");
    }
    for (std::size_t member = 0; member < members; ++member) {
      example.answers.push_back({example.signature.status(member)});
    }
    pending.seconds = row.real();
    pending.origin = row.integer<PendingCase::Origin>();
    for (const std::string& line : read_lines(row.bytes())) {
      if (!line.empty()) pending.aliases.push_back({"", line.substr(1), line[0] == '='});
    }
    example.subject = read_case_columns(row);
    pending.example = std::make_shared<Example>(std::move(example));
  }
  return cases;
}

void add_owed(Store& store, RunId run, const OwedCase& owed) {
  const Case& subject = owed.subject;
  store.write().execute("add_owed", run, owed.number, owed.reason, Blob{owed.vote.bytes()},
                        subject.is_sequence(), subject.generator, Blob{subject.choices},
                        Blob{subject.input});
}

void remove_owed(Store& store, RunId run, std::uint64_t number) {
  store.write().execute("remove_owed", run, number);
}

void remove_owed_before(Store& store, RunId run) {
  store.write().execute("remove_old_owed", run);
}

std::vector<OwedCase> load_owed(Store& store, RunId run, OwedCase::Reason least) {
  std::vector<OwedCase> cases;
  for (Rows row = store.read().query("owed", run, least); row.next();) {
    const OwedCase& owed =
        cases.emplace_back(OwedCase{row.integer<std::uint64_t>(), row.integer<OwedCase::Reason>(),
                                    Signature(row.bytes()), read_case_columns(row)});
    if (owed.reason >= OwedCase::Reason::none || owed.vote.bytes().size() <= 2 * owed.vote.size()) {
      store.read().fail_as_damaged("a case for the followers is malformed");
    }
  }
  return cases;
}

}  // namespace outvote
