#include "core/store/queues.h"

#include "core/store/case_columns.h"

namespace outvote {
namespace {

Bytes pack_charges(const std::vector<Charge>& charges) {
  Bytes bytes;
  for (const auto& [record, members] : charges) {
    bytes += record + ' ' + static_cast<char>(members.size());
    bytes.append(members.begin(), members.end());
  }
  return bytes;
}

std::vector<Charge> unpack(Store& store, BytesView bytes, std::size_t panel_size) {
  std::vector<Charge> charges;
  while (!bytes.empty()) {
    const std::size_t space = bytes.find(' ');
    if (space >= bytes.size() - 1) store.read().fail_as_damaged("a trace is malformed");
    const BytesView members = bytes.substr(space + 2, static_cast<std::uint8_t>(bytes[space + 1]));
    charges.push_back(
        {Bytes(bytes.substr(0, space)), read_members(store.read(), members, panel_size)});
    bytes.remove_prefix(space + 2 + members.size());
  }
  return charges;
}

Stratum read_stratum(Store& store, Rows& row) {
  Stratum stratum{Signature(row.bytes()), row.integer<Match>(), row.integer<bool>()};
  const Signature& signature = stratum.signature;
  if (stratum.match > Match::firm || signature.bytes().size() <= 2 * signature.size() ||
      !signature.divergent()) {
    store.read().fail_as_damaged("a divergent case is malformed");
  }
  return stratum;
}

}  // namespace

void add_trace(Store& store, RunId run, const Trace& trace) {
  store.write().execute("add_trace", run, Blob{trace.stratum.signature.bytes()},
                        trace.stratum.match, trace.stratum.steered, trace.explanation.outcome,
                        Blob{pack_charges(trace.explanation.charges)}, trace.examined, trace.cases);
}

std::vector<Trace> load_traces(Store& store, RunId run) {
  std::vector<Trace> traces;
  for (Rows row = store.read().query("traces", run); row.next();) {
    Trace& trace = traces.emplace_back(Trace{read_stratum(store, row)});
    trace.explanation = {row.integer<Explanation::Outcome>(),
                         unpack(store, row.bytes(), trace.stratum.signature.size())};
    trace.examined = row.integer<std::uint64_t>();
    trace.cases = row.integer<std::uint64_t>();
  }
  return traces;
}

void add_waiting(Store& store, RunId run, const Stratum& stratum, std::int64_t change) {
  if (change == 0) return;
  store.write().execute("add_waiting", run, Blob{stratum.signature.bytes()}, stratum.match,
                        stratum.steered, change);
}

std::map<Stratum, std::uint64_t> load_waiting(Store& store, RunId run) {
  std::map<Stratum, std::uint64_t> waiting;
  for (Rows row = store.read().query("waiting", run); row.next();) {
    const Stratum stratum = read_stratum(store, row);
    waiting[stratum] = row.integer<std::uint64_t>();
  }
  return waiting;
}

std::int64_t add_pending(Store& store, RunId run, const PendingCase& pending) {
  const Case& subject = pending.subject;
  return store.write()
      .query("add_pending", run, Blob{pending.stratum.signature.bytes()}, pending.stratum.match,
             pending.stratum.steered, pending.seconds, pending.origin, subject.is_sequence(),
             subject.generator, Blob{subject.choices}, Blob{subject.input})
      .one()
      .integer();
}

void remove_pending(Store& store, std::int64_t row) {
  store.write().execute("remove_pending", row);
}

std::map<std::int64_t, PendingCase> load_pending(Store& store, RunId run) {
  std::map<std::int64_t, PendingCase> cases;
  for (Rows row = store.read().query("pending", run); row.next();) {
    PendingCase& pending = cases[row.integer()];
    pending.stratum = read_stratum(store, row);
    pending.seconds = row.real();
    pending.origin = row.integer<PendingCase::Origin>();
    pending.subject = read_case_columns(row);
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

std::vector<OwedCase> load_owed(Store& store, RunId run) {
  std::vector<OwedCase> cases;
  for (Rows row = store.read().query("owed", run); row.next();) {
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
